package dev.mullion.integration.analyst;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.mullion.engine.language.bind.FunctionNames;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TrinoServer;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Calls each function and operator that the other system lists, and each cast, with awkward operands. Where both answer, they
 * must agree. {@code -Dmullion.test.calls=N} says how many calls of each signature are drawn.
 */
class SignaturesTest {
    private static final int CALLS = Integer.getInteger("mullion.test.calls", 4);
    private static final int SECONDS = 10;

    /** Chance and the clock. */
    private static final String UNDECIDED =
            "(?i)rand.*|.*uuid|now|(clock|statement|transaction|current)_time.*|localtime.*";

    private static final List<String> TARGETS = List.of(
            "boolean",
            "integer",
            "bigint",
            "decimal(6, 1)",
            "double precision",
            "varchar",
            "date",
            "timestamp",
            "time");

    private final ListMultimap<String, String> operands = ArrayListMultimap.create();
    private final Random random = new Random(1);
    private final List<String> calls = new ArrayList<>();
    private final Set<String> names = FunctionNames.all();

    SignaturesTest() {
        Shop.text("operands.txt")
                .lines()
                .skip(1)
                .forEach(line -> Splitter.on(", ")
                        .split(line.substring(0, line.indexOf(": ")))
                        .forEach(type -> operands.putAll(
                                type, Splitter.on(" ; ").split(line.substring(line.indexOf(": ") + 2)))));
    }

    @Test
    void postgreSqls() throws SQLException {
        try (Connection oracle = Shop.direct(Shop.database())) {
            for (List<Object> row : Reply.of(
                            oracle,
                            "SELECT proname, oidvectortypes(proargtypes) FROM pg_proc WHERE prokind = 'f' AND NOT proretset AND pronamespace = 11 ORDER BY 1, 2",
                            SECONDS)
                    .rows()) {
                function(row.get(0), row.get(1));
            }
            for (List<Object> row : Reply.of(
                            oracle,
                            "SELECT oprname, oprleft::regtype || ', ' || oprright::regtype FROM pg_operator WHERE oprnamespace = 11 ORDER BY 1, 2",
                            SECONDS)
                    .rows()) {
                draw(row.get(1), two -> two.get(0) + " " + row.get(0) + " " + two.get(1));
            }
            casts();
            calls.replaceAll(call -> call.replace("JSON '", "JSONB '"));
            // PostgreSQL keeps fewer digits of what is left of a month.
            calls.removeIf(call -> call.matches(".*MONTH [*/] .*|.* \\* .*MONTH"));
            compare(oracle, "postgresql");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "mullion.test.trino", matches = "true")
    void trinos() throws SQLException {
        try (Connection oracle = DriverManager.getConnection(TrinoServer.url() + "&timezone=UTC")) {
            for (List<Object> row : Reply.of(oracle, "SHOW FUNCTIONS", SECONDS).rows()) {
                if (row.get(3).equals("scalar")) {
                    function(
                            row.get(0),
                            row.get(2).toString().toLowerCase(Locale.ROOT).replaceAll("\\([\\w, ]*\\)", ""));
                }
            }
            for (String operator : List.of("+", "-", "*", "/", "%", "<")) {
                for (String types : List.of(
                        "decimal, decimal",
                        "integer, decimal",
                        "double, double",
                        "bigint, integer",
                        "date, interval",
                        "timestamp, interval",
                        "timestamp, timestamp",
                        "interval, integer")) {
                    draw(types, two -> two.get(0) + " " + operator + " " + two.get(1));
                }
            }
            casts();
            calls.replaceAll(call -> call.replace("integer ARRAY", "array(integer)"));
            compare(oracle, "trino");
        }
    }

    private void function(Object name, Object types) {
        if (names.contains(name.toString().toUpperCase(Locale.ROOT))
                && !name.toString().matches(UNDECIDED)) {
            draw(types, values -> name + "(" + String.join(", ", values) + ")");
        }
    }

    private void casts() {
        operands.values().stream()
                .distinct()
                .sorted()
                .filter(value -> random.nextInt(20) < CALLS)
                .forEach(value -> TARGETS.forEach(type -> calls.add("CAST(" + value + " AS " + type + ")")));
    }

    private void draw(Object signature, Function<List<String>, String> call) {
        List<List<String>> pools =
                Each.map(Splitter.on(", ").omitEmptyStrings().splitToList(signature.toString()), operands::get);
        if (pools.stream().noneMatch(List::isEmpty)) {
            Stream.generate(() -> call.apply(Each.map(pools, pool -> pool.get(random.nextInt(pool.size())))))
                    .limit(CALLS)
                    .distinct()
                    .forEach(calls::add);
        }
    }

    private void compare(Connection oracle, String compatibility) throws SQLException {
        List<String> faults = new ArrayList<>();
        TestDatabase tables = Shop.database();
        int answered = 0;
        try (Shop shop = new Shop(tables);
                Connection ours = shop.connect(compatibility, "auto")) {
            for (String call : calls) {
                answered += Verdicts.agree("SELECT " + call, ours, oracle, true, faults) ? 1 : 0;
            }
        }
        System.out.printf(Locale.ROOT, "%s: both answered %d of %d calls%n", compatibility, answered, calls.size());
        assertThat(faults).isEmpty();
        assertThat(answered).isGreaterThan(calls.size() / 2);
    }
}
