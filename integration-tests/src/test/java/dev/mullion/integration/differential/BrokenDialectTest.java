package dev.mullion.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.jdbc.JdbcSource;
import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.admin.report.Capabilities;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The random queries must be sharp enough to catch a dialect that breaks one rule. */
class BrokenDialectTest {
    @Test
    void orderingTextWithoutItsCollationIsCaught() {
        // Taking every column to be in our order already leaves out COLLATE "C".
        Dialect careless = Bench.altered(
                Dialect.class,
                Dialects.named("postgresql").orElseThrow(),
                (arguments, result) -> result instanceof StoredColumn column ? column.inOurOrder() : result);
        Target target = new Target(
                "careless",
                true,
                () -> Target.opener("postgresql", Map.of(), config -> new JdbcSource(config, Optional.of(careless))));
        try (Comparison comparison = new Comparison(target, report -> {})) {
            for (long seed = 1; seed <= 100 && comparison.reports().isEmpty(); seed++) {
                comparison.run(Case.of(seed), true);
            }
            assertThat(comparison.reports())
                    .singleElement()
                    .asString()
                    .containsPattern("seed \\d+, pushdown (AUTO|ALWAYS)(, parallel_reads ALWAYS)?: gave wrong rows");
        }
    }

    @Test
    void theProbeCatchesItToo() {
        CapabilityTable.Builder table = new CapabilityTable.Builder();
        table.clauses(Clause.SORT, Clause.NON_ASCII_CONSTANT).natively();
        table.order(Kind.INTEGER, Kind.TEXT).natively();
        Dialect careless = Bench.altered(
                Dialect.class,
                Dialects.named("postgresql").orElseThrow(),
                (arguments, result) -> result instanceof CapabilityTable ? table.build() : result);
        Source source = new JdbcSource(TestDatabases.create("postgresql").config("pg"), Optional.of(careless));
        try (Engine engine = new Engine(List.of(source), Limits.defaults(), Settings.DEFAULTS)) {
            assertThat(Capabilities.of(source, Pushdown.AUTO, engine.probe(source))
                            .failures())
                    .containsExactly(new Feature.OfOrder(Kind.TEXT));
        }
    }
}
