package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Reads an inline table, giving each column the narrowest type that holds all its cells exactly as written. */
final class InlineTable {
    private static final Pattern RULE = Pattern.compile(":?-+:?");

    /** A leading zero or a plus sign marks a code, such as a postal code or a phone number, and not a number. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(?:(?:0|[1-9]\\d{0,399})(?:\\.\\d{1,400})?|\\.\\d{1,400})(?:[eE][+-]?\\d{1,3})?");

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Pattern MOMENT = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");
    private static final Pattern CLOCK = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?");

    private record Row(Position position, List<String> cells) {}

    private record Reading(RelDataType type, Function<String, Object> value) {}

    private InlineTable() {}

    static Algebra.Table parse(Lexeme table, String name) {
        List<Row> rows = rows(table);
        Row header = rows.get(0);
        checkNames(header);
        boolean ruled = rows.size() > 1
                && rows.get(1).cells().stream()
                        .allMatch(cell -> RULE.matcher(cell).matches());
        int width = header.cells().size();
        for (Row row : rows) {
            if (row.cells().size() != width) {
                String detail = "this row has " + cells(row.cells().size()) + ", but the header has " + width;
                throw ErrorCode.SYNTAX.error(detail, row.position());
            }
        }
        List<Row> data = rows.subList(ruled ? 2 : 1, rows.size());
        List<Reading> readings = IntStream.range(0, width)
                .mapToObj(column -> reading(data.stream()
                        .map(row -> row.cells().get(column))
                        .filter(cell -> !cell.isEmpty())
                        .toList()))
                .toList();
        return new Algebra.Table(
                table.position(),
                name,
                header.cells(),
                readings.stream().map(Reading::type).toList(),
                data.stream().map(row -> values(row, readings)).toList());
    }

    private static String cells(int count) {
        return count + (count == 1 ? " cell" : " cells");
    }

    private static List<Row> rows(Lexeme table) {
        List<String> lines =
                table.text().substring(1, table.text().length() - 1).lines().toList();
        List<Row> rows = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index).strip();
            if (line.isEmpty()) {
                continue;
            }
            int indent = lines.get(index).indexOf(line)
                    + (index == 0 ? table.position().column() : 0);
            Position position = new Position(table.position().line() + index, indent + 1);
            if (line.length() < 2 || !line.startsWith("|") || !line.endsWith("|")) {
                throw ErrorCode.SYNTAX.error(
                        "a row of an inline table starts and ends with |, and has no comment", position);
            }
            String[] cells = line.substring(1, line.length() - 1).split("\\|", -1);
            rows.add(new Row(position, Arrays.stream(cells).map(String::strip).toList()));
        }
        return rows;
    }

    private static void checkNames(Row header) {
        Set<String> seen = new HashSet<>();
        for (String name : header.cells()) {
            ParserLimits.NAME.check(name.length(), header.position());
            if (name.isEmpty()) {
                throw ErrorCode.SYNTAX.error("every column of an inline table needs a name", header.position());
            }
            if (!seen.add(name)) {
                String detail = "the inline table has two columns named " + Lexeme.shortened(name);
                throw ErrorCode.DUPLICATE_NAME.error(detail, header.position());
            }
        }
    }

    private static List<@Nullable Object> values(Row row, List<Reading> readings) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 0; column < readings.size(); column++) {
            String cell = row.cells().get(column);
            values.add(cell.isEmpty() ? null : readings.get(column).value().apply(cell));
        }
        return Collections.unmodifiableList(values);
    }

    private static Reading reading(List<String> cells) {
        Reading text = new Reading(Types.TEXT, cell -> cell);
        if (cells.isEmpty()) {
            return text;
        }
        if (cells.stream().allMatch(cell -> cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false"))) {
            return new Reading(Types.BOOLEAN, Boolean::valueOf);
        }
        if (cells.stream().allMatch(cell -> NUMBER.matcher(cell).matches() || NOT_FINITE.contains(cell))) {
            return number(cells).orElse(text);
        }
        return time(cells).filter(reading -> readsAll(reading, cells)).orElse(text);
    }

    private static Optional<Reading> number(List<String> cells) {
        if (cells.stream().anyMatch(cell -> NOT_FINITE.contains(cell) || cell.contains("e") || cell.contains("E"))) {
            boolean fits = cells.stream()
                    .allMatch(cell -> NOT_FINITE.contains(cell) || Double.isFinite(Double.parseDouble(cell)));
            return fits ? Optional.of(new Reading(Types.DOUBLE, Double::valueOf)) : Optional.empty();
        }
        List<BigDecimal> numbers = cells.stream().map(BigDecimal::new).toList();
        int scale = numbers.stream().mapToInt(BigDecimal::scale).max().orElse(0);
        int bits = numbers.stream()
                .mapToInt(number -> number.unscaledValue().bitLength())
                .max()
                .orElse(0);
        if (scale == 0 && bits < Long.SIZE) {
            return Optional.of(
                    bits < Integer.SIZE
                            ? new Reading(Types.INTEGER, Integer::valueOf)
                            : new Reading(Types.BIGINT, Long::valueOf));
        }
        int whole = numbers.stream()
                .mapToInt(number -> Math.max(0, number.precision() - number.scale()))
                .max()
                .orElse(0);
        if (whole + scale > Types.MAX_PRECISION) {
            return Optional.empty();
        }
        return Optional.of(new Reading(
                Types.decimal(whole + scale, scale),
                cell -> new BigDecimal(cell).setScale(scale, RoundingMode.UNNECESSARY)));
    }

    private static Optional<Reading> time(List<String> cells) {
        if (cells.stream().allMatch(cell -> CLOCK.matcher(cell).matches())) {
            return Optional.of(new Reading(Types.TIME, InlineTable::clock));
        }
        List<Matcher> moments =
                cells.stream().map(MOMENT::matcher).filter(Matcher::matches).toList();
        if (moments.size() < cells.size()) {
            return Optional.empty();
        }
        if (moments.stream().allMatch(moment -> moment.group(2) == null)) {
            return Optional.of(new Reading(Types.DATE, LocalDate::parse));
        }
        long zoned = moments.stream().filter(moment -> moment.group(3) != null).count();
        if (zoned > 0 && zoned < cells.size()) {
            return Optional.empty();
        }
        return Optional.of(new Reading(zoned == 0 ? Types.TIMESTAMP : Types.INSTANT, InlineTable::moment));
    }

    private static Object moment(String cell) {
        MatchResult parts = MOMENT.matcher(cell).results().findFirst().orElseThrow();
        LocalDateTime local = LocalDate.parse(parts.group(1))
                .atTime(parts.group(2) == null ? LocalTime.MIDNIGHT : clock(parts.group(2)));
        return parts.group(3) == null ? local : local.toInstant(ZoneOffset.of(parts.group(3)));
    }

    private static LocalTime clock(String cell) {
        return LocalTime.parse(cell).truncatedTo(ChronoUnit.MICROS);
    }

    /** Whether every cell that looks like a date or a time is one; 2026-02-30 is not. */
    private static boolean readsAll(Reading reading, List<String> cells) {
        try {
            return cells.stream()
                    .map(reading.value())
                    .allMatch(Kind.of(reading.type()).javaClass()::isInstance);
        } catch (DateTimeException impossible) {
            return false;
        }
    }
}
