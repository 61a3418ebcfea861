package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.plan.place.Placer;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.calcite.config.Lex;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of source is a schema that Calcite's own planner can mount. */
class AdapterTest {
    @TempDir
    static Path folder;

    @ParameterizedTest
    @CsvSource({"db.T", "db.PUBLIC.T", "files.t"})
    void calciteFindsATableAndMakesOurScanOfIt(String table) throws Exception {
        TestDatabase database = TestDatabases.create("h2");
        database.createTable("t", "id INTEGER, name VARCHAR(9)", "(1, 'a')");
        Path file = Files.writeString(folder.resolve("t.csv"), "ID,NAME\n1,a\n");
        try (Source db = Sources.open(database.config("db"));
                Source files = Sources.open(SourceConfig.of("files", file.toString()))) {
            Catalog catalog = new Catalog(List.of(db, files));
            FrameworkConfig config = Frameworks.newConfigBuilder()
                    .defaultSchema(Frameworks.createRootSchema(false).add("mullion", catalog))
                    .parserConfig(SqlParser.config().withLex(Lex.JAVA))
                    .build();
            try (Planner calcite = Frameworks.getPlanner(config)) {
                RelNode plan = calcite.rel(calcite.validate(calcite.parse("SELECT NAME FROM " + table)))
                        .project();
                Scan scan = Iterables.getOnlyElement(Plans.all(plan, Scan.class));
                assertThat(scan.getRowType().getFieldNames()).containsExactly("ID", "NAME");
                Convention convention = catalog.source(scan.table().source()).convention();
                assertThat(Placer.place(scan, catalog, Pushdown.AUTO, new QueryScope())
                                .plan()
                                .getConvention())
                        .isSameAs(convention);
            }
        }
    }
}
