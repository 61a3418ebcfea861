package dev.mullion.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.differential.generate.Shrinker;
import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.PostgreSqlWording;
import dev.mullion.integration.differential.model.Query;
import dev.mullion.integration.differential.model.Sample;
import dev.mullion.integration.differential.model.Type;
import dev.mullion.integration.differential.reference.Answer;
import dev.mullion.integration.differential.reference.Reference;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** An oracle that shares none of our rules: PostgreSQL answers each query itself, and must give the answer that every run is held to. */
final class PostgreSqlOracle implements AutoCloseable {
    private final Connection connection;
    private final List<String> reports = new ArrayList<>();
    private int asked;
    private int answered;

    PostgreSqlOracle() throws SQLException {
        TestDatabase home = TestDatabases.create("postgresql");
        String name = home.url().replaceFirst(".*/(test\\d+).*", "$1");
        home.execute("CREATE DATABASE " + name
                + "_c TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C' LC_CTYPE 'C.UTF-8' LOCALE_PROVIDER libc");
        TestDatabase database =
                new TestDatabases.Created("postgresql", home.url().replace("/" + name, "/" + name + "_c"));
        database.execute(PostgreSqlWording.PRELUDE.toArray(String[]::new));
        for (Sample table : Sample.values()) {
            SampleTables.create(
                    database,
                    table,
                    field -> SampleTables.stored("postgresql", field)
                            .replaceFirst("^(VAR)?CHAR\\(\\d+\\)", "text")
                            .replace("SMALLINT", "INTEGER"));
        }
        connection = database.connect();
    }

    /** A query that has no one answer, or whose last digits are open, is not asked. */
    void check(Case each) {
        asked++;
        if (!(each.answer() instanceof Answer.Rows right) || Reference.mayFail(each.query())) {
            return;
        }
        Optional<List<List<Object>>> rows = ask(each.query());
        answered += rows.isPresent() ? 1 : 0;
        if (rows.isPresent()
                && !Judge.agree(right.rows(), rows.get(), each.query().isOrdered())) {
            Query small = Shrinker.shrink(each.query(), this::disagrees);
            reports.add("MISMATCH with PostgreSQL's own answer, seed " + each.seed() + "\n  "
                    + PostgreSqlWording.of(small) + "\n  ours:   " + Reference.answer(small) + "\n  theirs: "
                    + ask(small).orElseThrow());
            System.out.println(reports.get(reports.size() - 1));
        }
    }

    List<String> reports() {
        return reports;
    }

    double answeredShare() {
        return (double) answered / asked;
    }

    String summary() {
        return "PostgreSQL as an oracle: answered " + answered + " of " + asked + " queries, " + reports.size()
                + " mismatches";
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private boolean disagrees(Query query) {
        try {
            return Reference.answer(query) instanceof Answer.Rows right
                    && ask(query)
                            .filter(rows -> !Judge.agree(right.rows(), rows, query.isOrdered()))
                            .isPresent();
        } catch (RuntimeException malformed) {
            return false;
        }
    }

    /** Empty if it lacks a function, or meets an error in a branch that is never taken. */
    private Optional<List<List<Object>>> ask(Query query) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(PostgreSqlWording.of(query))) {
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (Column column : query.relation().columns()) {
                    row.add(
                            result.getString(row.size() + 1) == null
                                    ? null
                                    : value(result, row.size() + 1, column.type()));
                }
                rows.add(row);
            }
            return Optional.of(rows);
        } catch (SQLException refused) {
            assertThat(refused.getSQLState()).as(refused.getMessage()).matches("(42|0A|22).*");
            return Optional.empty();
        }
    }

    private static Object value(ResultSet result, int column, Type type) throws SQLException {
        return switch (type.family()) {
            case INTEGER, BIGINT, DECIMAL -> result.getBigDecimal(column);
            case DOUBLE, ESTIMATE -> result.getDouble(column);
            case BOOLEAN -> result.getBoolean(column);
            case DATE -> result.getObject(column, LocalDate.class);
            case TIMESTAMP -> result.getObject(column, LocalDateTime.class);
            case INSTANT -> result.getObject(column, OffsetDateTime.class).toInstant();
            case ARRAY -> Arrays.toString((Object[]) result.getArray(column).getArray());
            case TEXT, INTERVAL, UUID, INET, ENUM, CITEXT, PERIOD, JSON -> result.getString(column);
        };
    }
}
