package dev.mullion.integration.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.probe.FirstUseProbe;
import dev.mullion.engine.admin.probe.Trials;
import dev.mullion.engine.admin.probe.Verdict;
import dev.mullion.engine.admin.report.Capabilities;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.server.cli.Main;
import dev.mullion.server.cli.Terminal;
import dev.mullion.server.report.ReportFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProbeTest {
    /** One engine, so that its own answers are computed once. */
    private static Engine engine;

    private record Printed(int status, String out, String err) {}

    @BeforeAll
    static void start() {
        engine = new Engine(List.of(), Limits.defaults(), Settings.DEFAULTS);
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static Printed mullion(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(Terminal.of(InputStream.nullInputStream(), out, err, Map.of()), arguments);
        return new Printed(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    @ParameterizedTest
    @MethodSource("dev.mullion.integration.database.TestDatabases#names")
    void everyClaimHoldsOnItsDatabase(String name) {
        try (Source source = Sources.open(TestDatabases.create(name).config("db", Map.of("windows", true)))) {
            Map<Feature, Verdict> verdicts = engine.probe(source);
            assertThat(verdicts.entrySet().stream()
                            .filter(entry -> entry.getValue().status() == Verdict.Status.FAILED)
                            .map(entry -> entry.getKey().id() + ": "
                                    + entry.getValue().detail() + "\n"))
                    .isEmpty();
            assertThat(verdicts.values().stream()
                            .filter(verdict -> verdict.status() == Verdict.Status.VERIFIED)
                            .count())
                    .as(
                            "verified, beside %s",
                            verdicts.entrySet().stream()
                                    .filter(entry -> entry.getValue().status() == Verdict.Status.NOT_RUN)
                                    .toList())
                    .isGreaterThan(verdicts.size() * 9L / 10);
        }
    }

    @Test
    void everyFeatureHasATrialThatCannotBeWrittenWithoutIt() {
        Dialect duckDb = Dialects.named("duckdb").orElseThrow();
        for (Feature feature : Feature.all()) {
            SqlWriter without = new SqlWriter(duckDb, Profile.of(duckDb).disabling(Map.of(feature.id(), "it is off")));
            assertThatThrownBy(() -> new Trials().of(feature).forEach(without::write), feature.id())
                    .hasMessageContaining(
                            Profile.of(duckDb).support(feature).isPushed()
                                    ? "it is off"
                                    : "is not sent " + feature.title());
        }
    }

    @Test
    void theDocsPageIsCurrent() throws IOException {
        assertThat(Files.readString(Path.of("../docs/reference/capabilities.md")))
                .as("run: bin/mullion capabilities --format markdown > docs/reference/capabilities.md")
                .isEqualTo(mullion("capabilities", "--format", "markdown").out())
                .contains(
                        "sqlserver: SQL Server, not verified on a live server",
                        "db2: Db2, not verified on a live server");
    }

    @Test
    void theCommandReportsEachClaimAsVerified() throws IOException {
        Printed printed = mullion(
                "capabilities",
                "--probe",
                "--format",
                "json",
                "--source",
                "lite=" + TestDatabases.create("sqlite").url());
        assertThat(printed.status()).as(printed.err()).isZero();
        JsonNode average = new ObjectMapper()
                .readTree(printed.out())
                .valueStream()
                .filter(entry -> entry.get("feature").asText().equals("window.avg.decimal"))
                .findFirst()
                .orElseThrow();
        assertThat(Stream.of("source", "support", "verification")
                        .map(field -> average.get(field).asText()))
                .containsExactly("lite", "emulated", "verified");
    }

    /** PostgreSQL stands in for a server that does not do what its dialect claims. */
    @Test
    void aFalseClaimFailsTheCommandAndNamesItsSetting(@TempDir Path folder) throws IOException {
        Path config = Files.writeString(
                folder.resolve("mullion.yaml"),
                "sources: {pg: {url: '" + TestDatabases.create("postgresql").url() + "', dialect: db2}}");
        Printed printed = mullion("capabilities", "--probe", "--config", config.toString());
        assertThat(printed.status()).isEqualTo(1);
        assertThat(printed.err())
                .containsPattern("failed its probe: .*; disable: \\[[a-z_.]+] on source pg turns it off");
    }

    @Test
    void anUnverifiedSourceIsProbedOnFirstUseAndWhatFailsStaysInTheEngine() {
        TestDatabase h2 = TestDatabases.create("h2");
        h2.createTable("t", "n INTEGER", "(1), (2)");
        h2.execute("CREATE SCHEMA syscat");
        h2.createTable(
                "syscat.columns", "colname TEXT, typeschema TEXT, typename TEXT, tabschema TEXT, tabname TEXT", "");
        h2.createTable(
                "syscat.datatypes",
                "typeschema TEXT, typename TEXT, sourcename TEXT, metatype TEXT, length INT, scale INT",
                "");
        // H2 takes only some of Db2's SQL.
        try (Engine own = new Engine(
                List.of(Sources.open(h2.config("db", Map.of("dialect", "db2")))),
                Limits.defaults(),
                Settings.DEFAULTS)) {
            String claims =
                    "SELECT DISTINCT verification FROM system.capabilities WHERE support <> 'engine' AND verification <> 'not run'";
            assertThat(column(own, claims)).containsExactly(Capabilities.UNVERIFIED);
            QueryScope stopped = new QueryScope();
            stopped.cancel();
            FirstUseProbe firstUse = own.planner(own.caller(User.OPERATOR)).firstUse();
            assertThatThrownBy(() -> firstUse.ensure(own.catalog().source("db"), stopped))
                    .hasMessageStartingWith("[CANCELLED]");
            assertThat(column(own, "SELECT AVG(n) FROM db.t")).containsExactly("1.5000000000000000");
            assertThat(column(own, claims)).isSubsetOf("verified");
            assertThat(column(own, "SELECT DISTINCT support FROM system.capabilities WHERE verification = 'failed'"))
                    .containsExactly("engine");
        }
    }

    @Test
    void aSourceThatIsDownIsARowThatSaysSo(@TempDir Path folder) {
        List<Source> sources = List.of(
                Sources.open(SourceConfig.of("gone", "jdbc:sqlite:" + folder.resolve("none.db"))),
                Sources.open(TestDatabases.create("h2").config("here")));
        try (Engine own = new Engine(sources, Limits.defaults(), Settings.DEFAULTS)) {
            assertThat(column(own, "SELECT name || ' ' || status FROM system.sources ORDER BY 1"))
                    .containsExactly("gone down", "here up");
            assertThat(column(own, "SELECT support FROM system.capabilities WHERE source = 'gone'"))
                    .containsExactly("unknown");
        }
    }

    @Test
    void namesStayTextInHtmlAndMarkdown() {
        List<Capabilities> odd = List.of(new Capabilities(
                Optional.of("<b>|"), "x", Profile.of(Dialects.all().get(0)), Map.of()));
        assertThat(ReportFormat.HTML.print(odd)).contains("<th>&lt;b&gt;|</th>").doesNotContain("<b>");
        assertThat(ReportFormat.MARKDOWN.print(odd)).contains("| \\<b\\>\\| |");
    }

    private static List<String> column(Engine engine, String query) {
        try (BatchStream rows =
                ((Result.Rows) engine.openSession().execute(query, List.of(), new QueryScope())).stream()) {
            Batch batch = rows.next();
            return batch == null
                    ? List.of()
                    : IntStream.range(0, batch.size())
                            .mapToObj(row -> String.valueOf(batch.get(row, 0)))
                            .toList();
        }
    }
}
