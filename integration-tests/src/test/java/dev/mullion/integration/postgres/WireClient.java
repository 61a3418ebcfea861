package dev.mullion.integration.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.server.endpoint.Endpoint;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** Runs scripts on an engine through PostgreSQL's protocol and its JDBC driver, and gives the values that a session would. */
public final class WireClient implements AutoCloseable {
    /** With {@code -Dmullion.test.protocol=postgresql}, the behaviour suite and the random queries get their rows this way. */
    public static final boolean CHOSEN = "postgresql".equals(System.getProperty("mullion.test.protocol"));

    private static final Pattern MESSAGE = Pattern.compile("(?s)ERROR: \\[(\\w+)] (.*?)(?:\\n  Position: \\d+)?");

    private final Engine engine;
    private final Endpoint endpoint;
    private final AtomicInteger runs = new AtomicInteger();

    public WireClient(Engine engine) {
        this.engine = engine;
        this.endpoint = Endpoint.start(engine, "127.0.0.1", 0);
    }

    /** Every other result comes in binary. Its types are the session's, since several of those share one of PostgreSQL's. */
    public BatchStream rows(String script) {
        String options = "?user=anyone&prepareThreshold=" + (runs.incrementAndGet() % 2 == 0 ? "-1" : "0");
        try (Connection connection = DriverManager.getConnection("jdbc:" + endpoint.postgresUrl() + options);
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("SET compatibility = 'mullion'; SET time_zone = 'UTC'");
            List<Script.Excerpt> parts = Script.split(script);
            for (Script.Excerpt part : parts.subList(0, parts.size() - 1)) {
                statement.execute(part.text());
            }
            ResultSet result = statement.executeQuery(Iterables.getLast(parts).text());
            List<RelDataType> types = types(script, result.getMetaData());
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (RelDataType type : types) {
                    row.add(result.getString(row.size() + 1) == null ? null : value(result, row.size() + 1, type));
                }
                rows.add(row);
            }
            return BatchStream.of(widened(types, rows), rows);
        } catch (SQLException failure) {
            Matcher said = MESSAGE.matcher(failure.getMessage());
            throw said.matches()
                    ? ErrorCode.valueOf(said.group(1)).error(said.group(2))
                    : new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        endpoint.close();
    }

    private List<RelDataType> types(String script, ResultSetMetaData sent) throws SQLException {
        List<RelDataType> types = Each.map(
                engine.openSession().prepare(script, Map.of(), new QueryScope()).columns(), ResultColumn::type);
        assertThat(sent.getColumnCount()).isEqualTo(types.size());
        return types;
    }

    /** A run may have given a decimal another scale than it had when it was prepared. */
    private static List<RelDataType> widened(List<RelDataType> types, List<List<Object>> rows) {
        return Each.index(
                types.size(),
                column -> rows.stream()
                        .map(row -> row.get(column))
                        .flatMap(value ->
                                value instanceof BigDecimal number ? Stream.of(number.scale()) : Stream.empty())
                        .max(Comparator.naturalOrder())
                        .map(scale -> Types.decimal(Types.MAX_PRECISION, scale))
                        .orElse(types.get(column)));
    }

    private static Object value(ResultSet result, int column, RelDataType type) throws SQLException {
        String text = result.getString(column);
        if (Types.isDuration(type)) {
            return IntervalText.parse(text).length().longValueExact();
        }
        if (PostgreSqlType.isArray(type)) {
            return TextValues.parse(text, type, ZoneOffset.UTC);
        }
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, BINARY -> result.getObject(column);
            case TEXT -> text;
            case DATE, TIME, TIMESTAMP -> result.getObject(column, Kind.of(type).javaClass());
            case INSTANT -> {
                OffsetDateTime time = result.getObject(column, OffsetDateTime.class);
                yield time.equals(OffsetDateTime.MAX)
                        ? Instant.MAX
                        : time.equals(OffsetDateTime.MIN) ? Instant.MIN : time.toInstant();
            }
        };
    }
}
