package dev.mullion.integration.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Source;
import dev.mullion.plan.type.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every script. With {@code -Dscripts.update=true} it writes the plans anew, for the diff to be read. */
class ScriptsTest {
    private static final Path FOLDER = Path.of("src/test/scripts");
    private static final Pattern SOURCE = Pattern.compile("source (\\w+) (\\w+) ?(.*)");
    private static final Pattern TABLE = Pattern.compile("table (\\w+)\\.(\\w+)(?: ~(\\d+))?: (.*)");

    /** These need a store, a user or a cluster: the tests of rollups, of views and of the cluster see them fire. */
    private static final Set<String> TESTED_ELSEWHERE = Set.of("ROLLUP-001", "FENCE-001", "PUSH-CLUSTER");

    static Stream<Arguments> cases() throws IOException {
        List<Arguments> cases = new ArrayList<>();
        try (Stream<Path> files = Files.walk(FOLDER)) {
            for (Path path : files.filter(Files::isRegularFile).sorted().toList()) {
                ScriptFile script = ScriptFile.read(path);
                script.cases().forEach(each -> cases.add(Arguments.of(each, script)));
            }
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void holds(ScriptFile.Case each, ScriptFile script) throws IOException {
        assertThat(each.sections().keySet()).isNotEmpty().isSubsetOf("fires", "not", "plan", "rows", "error");
        try (Engine engine = new Engine(sources(each.setup()), Limits.defaults(), Settings.DEFAULTS)) {
            if (each.sections().containsKey("error")) {
                assertThatThrownBy(() -> run(engine, "", each.query()))
                        .hasMessageContaining(each.sections().get("error"));
                return;
            }
            if (each.sections().containsKey("fires") || each.sections().containsKey("not")) {
                List<String> fired = new ObjectMapper()
                        .readTree(run(engine, "EXPLAIN (FORMAT JSON) ", each.query()))
                        .get("rules")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList();
                assertThat(fired)
                        .as("the rules that fired")
                        .containsAll(each.words("fires"))
                        .noneMatch(each.words("not")::contains);
            }
            if (each.sections().containsKey("plan")) {
                String plan = run(engine, "EXPLAIN ", each.query());
                if (Boolean.getBoolean("scripts.update")) {
                    script.update(each, "plan", plan);
                } else {
                    assertThat(plan).isEqualTo(each.sections().get("plan"));
                }
            }
            if (each.sections().containsKey("rows")) {
                assertThat(run(engine, "", each.query()))
                        .isEqualTo(each.sections().get("rows"));
            }
        }
    }

    @Test
    void everyRuleHasACaseInWhichItFiresAndOneInWhichItMustNot() throws IOException {
        Set<String> codes = new TreeSet<>();
        try (Stream<Path> files = Files.walk(Path.of("../engine/src/main"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Pattern.compile("\"((?:PUSH|KEEP)-[A-Z-]+|[A-Z]+-0\\d\\d)\"")
                        .matcher(Files.readString(file))
                        .results()
                        .forEach(found -> codes.add(found.group(1)));
            }
        }
        assertThat(codes).containsAll(TESTED_ELSEWHERE).contains("PUSH-WINDOW");
        codes.removeAll(TESTED_ELSEWHERE);
        for (String section : List.of("fires", "not")) {
            assertThat(cases().flatMap(each -> ((ScriptFile.Case) each.get()[0]).words(section).stream())
                            .collect(Collectors.toSet()))
                    .as("the rules named under ---- %s", section)
                    .containsExactlyInAnyOrderElementsOf(codes);
        }
    }

    private static List<Source> sources(List<String> setup) {
        Map<String, DescribedSource> sources = new LinkedHashMap<>();
        for (String line : setup) {
            Matcher source = SOURCE.matcher(line);
            Matcher table = TABLE.matcher(line);
            if (source.matches()) {
                SourceKind kind = Dialects.reported().stream()
                        .filter(each -> each.name().equals(source.group(2)))
                        .findFirst()
                        .orElseThrow();
                sources.put(
                        source.group(1),
                        new DescribedSource(
                                source.group(1),
                                kind,
                                Map.copyOf(Splitter.on(' ')
                                        .omitEmptyStrings()
                                        .withKeyValueSeparator('=')
                                        .split(source.group(3)))));
            } else {
                assertThat(table.matches())
                        .as("%s is a source or a table", line)
                        .isTrue();
                sources.get(table.group(1))
                        .with(
                                table.group(2),
                                table.group(3) == null
                                        ? OptionalLong.empty()
                                        : OptionalLong.of(Long.parseLong(table.group(3))),
                                table.group(4));
            }
        }
        return List.copyOf(sources.values());
    }

    /** The rows, a line each, with bars between their values. The prefix goes after any lines of SET. */
    private static String run(Engine engine, String prefix, String query) {
        String script = query.replaceFirst("^(?:SET .*;\n)*", "$0" + prefix);
        Result.Rows result = (Result.Rows) engine.openSession().execute(script, List.of(), new QueryScope());
        StringJoiner lines = new StringJoiner("\n");
        result.stream()
                .drainTo(batch -> IntStream.range(0, batch.size())
                        .forEach(row -> lines.add(IntStream.range(0, batch.width())
                                .mapToObj(column -> batch.isNull(row, column)
                                        ? "NULL"
                                        : Values.text(batch.get(row, column), batch.type(column), result.zone()))
                                .collect(Collectors.joining(" | ")))));
        return lines.toString();
    }
}
