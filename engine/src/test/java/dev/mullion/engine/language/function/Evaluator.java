package dev.mullion.engine.language.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.duckdb.DuckDb;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.duckdb.JavaRoutines;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BindContext;
import dev.mullion.engine.language.bind.Binder;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.bind.Fixtures;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.engine.value.Faults;
import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;

/** Runs queries over inline rows as the executor does: parsed, bound, written in the DuckDB dialect and run there. */
final class Evaluator implements AutoCloseable {
    static final Instant NOW = Instant.parse("2026-03-29T22:30:00.123456Z");

    private static final Dialect DUCKDB = new DuckDb();

    private final Connection connection;

    Evaluator() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        JavaRoutines.ensure(connection);
        try (var statement = connection.createStatement()) {
            for (String setting : DUCKDB.sessionSetup(Version.LATEST)) {
                statement.execute(setting);
            }
        }
    }

    static BoundQuery bind(String query, ZoneId zone, Optional<List<Object>> parameters) {
        return bind(query, zone, parameters, DecimalScales.UNTRIED);
    }

    private static BoundQuery bind(String query, ZoneId zone, Optional<List<Object>> parameters, DecimalScales scales) {
        return Binder.bind(
                (Statement.Query) Script.parse(query).get(0),
                new BindContext(
                        new Catalog(List.of()),
                        List.of(),
                        parameters.orElseGet(() -> Fixtures.awaited(query)),
                        zone,
                        NOW,
                        false,
                        scales,
                        Compatibility.MULLION),
                Optional.empty());
    }

    static String write(BoundQuery query) {
        return new SqlWriter(DUCKDB, Profile.of(DUCKDB)).write(query.plan()).text();
    }

    /** The rows as text, with instants in UTC. Also checks that DuckDB gives each column the planned type. */
    List<List<String>> rows(String query, ZoneId zone, Object... parameters) {
        for (DecimalScales scales = DecimalScales.UNTRIED; ; ) {
            BoundQuery bound = bind(query, zone, Optional.of(Arrays.asList(parameters)), scales);
            try {
                return rows(bound);
            } catch (MullionException failure) {
                scales = scales.after(failure.detail())
                        .filter(_next -> failure.code() == ErrorCode.OVERFLOW && Digits.areGuessed(bound.plan()))
                        .orElseThrow(() -> failure);
            }
        }
    }

    private List<List<String>> rows(BoundQuery bound) {
        List<RelDataType> types = RelOptUtil.getFieldTypeList(bound.plan().getRowType());
        String sql = write(bound);
        try (var statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            for (int column = 0; column < types.size(); column++) {
                assertThat(result.getMetaData()
                                .getColumnTypeName(column + 1)
                                .replace("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ"))
                        .as(sql)
                        .isEqualTo(DUCKDB.typeName(types.get(column)).replace(" ", ""));
            }
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 0; column < types.size(); column++) {
                    row.add(text(value(result, column + 1, types.get(column)), types.get(column)));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException failure) {
            throw DUCKDB.fault("", 0, failure.getMessage())
                    .map(Faults::of)
                    .orElseThrow(() -> new AssertionError(failure.getMessage(), failure));
        }
    }

    /** The rows on one line, or the code of the error. */
    String outcome(String query, ZoneId zone, Object... parameters) {
        try {
            return rows(query, zone, parameters).stream()
                    .map(row -> String.join(" | ", row))
                    .collect(Collectors.joining("; "));
        } catch (MullionException failure) {
            return "error " + failure.code();
        }
    }

    static String text(Object value, RelDataType type) {
        if (value == null) {
            return "NULL";
        }
        if (Types.isDuration(type)) {
            return Values.intervalText((Long) value);
        }
        return value instanceof String ? "'" + value + "'" : Values.text(value) + (value instanceof Instant ? "Z" : "");
    }

    private static Object value(ResultSet result, int column, RelDataType type) throws SQLException {
        if (result.getObject(column) == null) {
            return null;
        }
        return switch (Carrier.of(type)) {
            case BINARY -> result.getBytes(column);
            case TIMESTAMP -> result.getObject(column, LocalDateTime.class);
            case INSTANT -> result.getObject(column, OffsetDateTime.class).toInstant();
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, TEXT, DATE, TIME -> result.getObject(column);
        };
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
