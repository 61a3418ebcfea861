package dev.mullion.integration.analyst;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.plan.Each;
import io.trino.jdbc.Row;
import io.trino.jdbc.RowField;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.postgresql.util.PGInterval;

/** What a JDBC driver gave for a query, with each value in a form that does not depend on the driver. */
record Reply(List<String> labels, List<String> types, List<List<Object>> rows) {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final Pattern STAMP = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d) ([\\d:.]+) ?(\\S*)");
    private static final Pattern TRINO_INTERVAL = Pattern.compile("(-?)(\\d+) ([\\d:.]+)");

    /** A quotient with this many decimals has been rounded, at a place that each system chooses. */
    private static final int ROUNDED = 12;

    private static final double CLOSE = 1e-9;

    static Reply of(Connection connection, String query, int seconds) throws SQLException {
        return of(connection, query, seconds, List.of());
    }

    /** Reads the first columns as being of the given types, since Avatica carries some as text. */
    static Reply of(Connection connection, String query, int seconds, List<String> like) throws SQLException {
        try (Statement statement = connection.createStatement()) {

            statement.setQueryTimeout(seconds);
            try (ResultSet result = statement.executeQuery(query)) {
                ResultSetMetaData columns = result.getMetaData();
                List<String> labels = new ArrayList<>();
                List<String> types = new ArrayList<>();
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    labels.add(columns.getColumnLabel(column));
                    types.add(
                            column <= like.size()
                                    ? like.get(column - 1)
                                    : columns.getColumnTypeName(column).toLowerCase(Locale.ROOT));
                }
                List<List<Object>> rows = new ArrayList<>();
                while (result.next()) {
                    List<Object> row = new ArrayList<>();
                    for (int column = 1; column <= labels.size(); column++) {
                        row.add(cell(result, column, types.get(column - 1)));
                    }
                    rows.add(row);
                }
                return new Reply(labels, types, rows);
            }
        }
    }

    /** The first row in which the two differ. */
    Optional<String> difference(Reply expected, boolean ordered) {
        List<List<Object>> ours = ordered ? rows : sorted(rows);
        List<List<Object>> theirs = ordered ? expected.rows : sorted(expected.rows);
        return ours.size() != theirs.size()
                ? Optional.of(ours.size() + " rows, not " + theirs.size())
                : IntStream.range(0, ours.size())
                        .filter(row -> !same(ours.get(row), theirs.get(row)))
                        .mapToObj(row -> "row " + (row + 1) + " is " + ours.get(row) + ", not " + theirs.get(row))
                        .findFirst();
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> Each.map(
                                row,
                                value -> value instanceof Number number && Double.isFinite(number.doubleValue())
                                        ? new BigDecimal(number.toString())
                                                .round(MathContext.DECIMAL32)
                                                .stripTrailingZeros()
                                                .toString()
                                        : String.valueOf(value))
                        .toString()))
                .toList();
    }

    private static Object cell(ResultSet result, int column, String type) throws SQLException {
        if (result.getObject(column) == null) {
            return null;
        }
        if (type.matches("(json|map|row).*")) {
            return plain(
                    result.getObject(column) instanceof Map<?, ?> || result.getObject(column) instanceof Row
                            ? result.getObject(column)
                            : parsed(result.getString(column)));
        }
        if (result.getObject(column) instanceof Array) {
            return plain(result.getObject(column));
        }
        if (type.startsWith("interval")) {
            return interval(result.getString(column));
        }
        if (type.startsWith("time") || type.equals("date")) {
            return time(result.getString(column));
        }
        return type.startsWith("_") || type.endsWith("[]") || type.startsWith("array")
                ? plain(parsed(result.getString(column)))
                : plain(result.getObject(column));
    }

    private static Object parsed(String json) throws SQLException {
        try {
            return JSON.readValue(json, Object.class);
        } catch (JsonProcessingException failure) {
            throw new SQLException(failure);
        }
    }

    private static Object plain(Object value) throws SQLException {
        if (value instanceof Array array) {
            return plain(array.getArray());
        }
        if (value instanceof Object[] elements) {
            return plain(Arrays.asList(elements));
        }
        if (value instanceof Row row) {
            return plain(row.getFields().stream().map(RowField::getValue).toList());
        }
        // So comes a row whose fields have no names.
        if (value instanceof Map<?, ?> fields && fields.containsKey("f1")) {
            return plain(new ArrayList<>(fields.values()));
        }
        if (value instanceof List<?> elements) {
            List<Object> list = new ArrayList<>();
            for (Object element : elements) {
                list.add(
                        plain(element) instanceof String text
                                        && STAMP.matcher(text).matches()
                                ? time(text)
                                : plain(element));
            }
            return list;
        }
        if (value instanceof Map<?, ?> members) {
            Map<String, Object> map = new TreeMap<>();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                map.put(member.getKey().toString(), plain(member.getValue()));
            }
            return map;
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value != null && value.getClass().isArray()) {
            return plain(IntStream.range(0, java.lang.reflect.Array.getLength(value))
                    .mapToObj(index -> java.lang.reflect.Array.get(value, index))
                    .toList());
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : value.toString();
    }

    /** A zoned time is given in UTC. */
    private static String time(String text) {
        Matcher parts = STAMP.matcher(text);
        return parts.matches()
                ? LocalDateTime.parse(parts.group(1) + "T" + parts.group(2))
                        .atZone(parts.group(3).isEmpty() ? ZoneOffset.UTC : ZoneId.of(parts.group(3)))
                        .toInstant()
                        .toString()
                : text.replaceFirst("(\\.\\d*[1-9])0+$|\\.0+$", "$1");
    }

    /** Months and seconds. */
    private static List<Object> interval(String text) throws SQLException {
        Matcher trino = TRINO_INTERVAL.matcher(text);
        PGInterval parts = new PGInterval(
                trino.matches()
                        ? trino.replaceFirst("$1$2 days $1$3")
                        : text.replaceFirst("^(-?)(\\d+)-(\\d+)$", "$1$2 years $1$3 mons"));
        return List.of(
                parts.getYears() * 12 + parts.getMonths(),
                ((parts.getDays() * 24.0 + parts.getHours()) * 60 + parts.getMinutes()) * 60 + parts.getSeconds());
    }

    private static boolean same(Object ours, Object theirs) {
        if (ours instanceof List<?> left && theirs instanceof List<?> right) {
            return left.size() == right.size()
                    && IntStream.range(0, left.size()).allMatch(index -> same(left.get(index), right.get(index)));
        }
        if (ours instanceof Map<?, ?> left && theirs instanceof Map<?, ?> right) {
            return left.keySet().equals(right.keySet())
                    && left.keySet().stream().allMatch(key -> same(left.get(key), right.get(key)));
        }
        if (ours instanceof Number left
                && theirs instanceof Number right
                && Double.isFinite(left.doubleValue() + right.doubleValue())) {
            BigDecimal a = new BigDecimal(left.toString());
            BigDecimal b = new BigDecimal(right.toString());
            if (left instanceof Double || right instanceof Double) {
                return a.subtract(b).abs().doubleValue() <= CLOSE * b.abs().doubleValue();
            }
            int scale = Math.min(a.scale(), b.scale());
            return a.compareTo(b) == 0
                    || (scale >= ROUNDED && a.subtract(b).abs().compareTo(BigDecimal.ONE.movePointLeft(scale)) <= 0);
        }
        return ours == null ? theirs == null : ours.equals(theirs);
    }
}
