package dev.mullion.integration.differential.model;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables. They are small, so that a query is cheap, and nearly every value is there to upset some database. */
public enum Sample {
    FACTS("""
            1  | 1 | 7           | 3                    | 1.50         | 0.0000000001   | 0.5    | a     | x  | ab  | 12    | true  | 2024-01-31 | 2024-01-31 10:00:00.000001
            2  | 1 | -7          | 9007199254740993     | 2.50         | 1.5            | 2.5    | A     | X  | AB  | -7    | false | 2024-01-31 | 2024-01-31 10:00:00.000002
            3  | 1 | 2147483647  | 9007199254740992     | -2.50        | -0.0000000005  | -2.5   | a~    | x  | a   | 007   | null  | 2024-02-29 | 2024-01-31 10:00:00.000002
            4  | 2 | 2147483647  | 9223372036854775807  | 0.10         | 9999999999999999999999999999.9999999999 | 0.1 | ant | x~ | null | null | true | 2024-03-01 | 2024-02-29 23:59:59.999999
            5  | 2 | null        | 9223372036854775807  | 0.20         | null           | 0.2    | Bee   | y  | ab  | 2.5   | true  | null       | 2024-03-01 00:00:00
            6  | 2 | 0           | null                 | 0.10         | 0.3333333333   | null   | null  | y  | b   | 0     | false | 2023-12-31 | null
            7  | null | -2147483648 | -9223372036854775808 | null      | 12345678901234567.0000000001 | 1e15 | 😀 | x | é | 12  | null  | 2021-01-03 | 2024-03-31 02:30:00
            8  | null | 2        | 0                    | 99999999.99  | 12345678901234567.0000000002 | 0 | ｚ  | X  | e   | 3     | true  | 2024-02-29 | 2024-03-10 02:30:00.5
            9  | 3 | 2           | -3                   | -99999999.99 | 1.5            | 2.5    | é     | y  | null | -7   | false | 1969-12-31 | 1969-12-31 23:59:59.999999
            10 | 0 | 1           | 10000000000          | 0.00         | 0              | -1e-7  | e     | x  | ab  | null  | true  | 2024-01-30 | 2024-01-30 23:00:00
            11 | 1 | null        | 3                    | null         | -9999999999999999999999999999.9999999999 | 100.25 | a\\b | y | B | 100 | null | null | 2024-01-31 10:00:01
            12 | 2 | 3           | 1                    | 1.05         | 2.0000000005   | 1.005  | it's  | x~ | a   | 1     | false | 2024-12-30 | null
            13 | 0 | -1          | 2                    | 1.50         | null           | null   |       | X  | b   | 3     | true  | 2024-02-01 | 2024-10-27 02:30:00
            14 | 1 | 7           | null                 | -0.05        | 7              | 3      | a     | x  | AB  | 12    | false | 2024-03-01 | 2024-02-01 10:00:00.000001
            """),
    OTHERS("""
            1 | 1    | 7    | 3    | 1.50  | 1.5  | 2.5  | a    | x  | ab   | 12   | true  | 2024-01-31 | 2024-01-31 00:00:00
            2 | 1    | 2    | 7    | 7.00  | 2    | 7    | A~   | X  | a    | abc  | null  | 9999-12-31 | 2024-01-31 10:00:00.000002
            3 | 2    | null | 2    | 2.00  | null | -0.5 | 50%  | z  | null | ~4   | false | 2024-02-29 | null
            4 | null | -3   | null | null  | 0.1  | null | null | x~ | AB   | null | true  | null       | 2024-02-29 12:00:00.123456
            5 | 4    | 0    | 9007199254740993 | 0.10 | -2.5 | 0.1 | É_ß | y | b | 3000000000 | false | 1582-10-10 | 2000-01-01 00:00:00
            6 | 2    | 2    | -1   | -0.50 | 3    | 1.5  | 😀a  | y  | ab   |      | true  | 2024-03-01 | 2024-03-01 00:00:00
            7 | 0    | 1    | 1    | 1.00  | 1    | 1    | ~bee | X  | e    | -0.5 | null  | 2020-12-31 | 2038-01-19 03:14:08
            """),
    VACANT(""),
    TYPED("""
        1 | 1    | 0a1b2c3d-0000-4000-8000-00000000abcd | 10.0.0.9    | low  | Ana  | 2 days            | {"a":9,"b":[1,2]} | [9]      | 2024-03-31 00:30:00        | 0.000000000000000001 | 999999999999999999999999.99 | 0.5  | ab1
        2 | 1    | 80000000-0000-4000-8000-000000000001 | 10.0.0.10   | high | ANA  | 10 days           | {"b":[1,2],"a":9} | [10]     | 2024-03-31 01:30:00        | 0.00000000004321     | 900000000000000             | -2.5 | a.b
        3 | 2    | 7fffffff-ffff-4fff-bfff-ffffffffffff | 10.0.0.0/8  | Mid  | bo   | 09:00:00          | {"a":10}          | [9,10,1] | 2024-10-27 00:30:00        | -0.00000321          | 1                           | null | AB
        4 | 2    | null                                 | 2001:db8::1 | TOP  | Zed  | 1 mon             | 10                | []       | 2024-10-27 01:30:00.000001 | 0.333333333333333333 | -123456789012345678901.5    | 3    | null
        5 | null | 0a1b2c3d-0000-4000-8000-00000000abcd | null        | null | null | null              | null              | null     | null                       | null                 | null                        | 0.1  | é😀
        6 | 1    | ffffffff-0000-4000-8000-000000000000 | 9.255.0.1   | low  | É    | 1 day             | 10.0              | [9,null] | 1999-12-31 23:59:59.5      | 0                    | 0.03                        | 0.5  | a12
        7 | 3    | 00000000-0000-0000-0000-000000000000 | 10.0.0.9    | Mid  | é    | 24:00:00          | "a"               | [1,9]    | 2024-03-31 00:30:00        | 7.5                  | 3                           | 1e15 | b
        8 | 3    | 80000000-0000-4000-8000-000000000001 | 10.0.0.0/24 | high | a_   | 31 days -00:00:01 | [1,{"a":"x"}]     | [9]      | 2030-01-01 00:00:00        | 0.000000000000000003 | 1050000                     | 0    |
        9 | 2    | null                                 | ::1         | low  | bo   | -1 years          | 9.5               | [10]     | 2024-10-27 00:30:00        | 0.5                  | -1                          | 3    | a
        """);

    private static final List<Field> FIELDS = List.of(
            new Field("id", Type.INTEGER, "INTEGER NOT NULL PRIMARY KEY"),
            new Field("g", Type.INTEGER, "SMALLINT"),
            new Field("i", Type.INTEGER, "INTEGER"),
            new Field("n", Type.BIGINT, "BIGINT"),
            new Field("m", Type.decimal(2), "DECIMAL(10, 2)"),
            new Field("w", Type.decimal(10), "DECIMAL(38, 10)"),
            new Field("f", Type.DOUBLE, "DOUBLE PRECISION"),
            new Field("s", Type.TEXT, "VARCHAR(20)"),
            new Field("tag", Type.TEXT, "VARCHAR(5) NOT NULL"),
            new Field("code", Type.TEXT, "CHAR(3)"),
            new Field("digits", Type.TEXT, "VARCHAR(12)"),
            new Field("b", Type.BOOLEAN, "BOOLEAN"),
            new Field("d", Type.DATE, "DATE"),
            new Field("ts", Type.TIMESTAMP, "TIMESTAMP(6)"));

    private static final List<Field> TYPED_FIELDS = Stream.concat(
                    FIELDS.stream().limit(2),
                    Stream.of(
                            Field.of("u", Type.UUID),
                            Field.of("ip", Type.INET),
                            Field.of("grade", Type.ENUM),
                            Field.of("mail", Type.CITEXT),
                            Field.of("delay", Type.PERIOD),
                            Field.of("doc", Type.JSON),
                            Field.of("list", Type.ARRAY),
                            new Field("tz", Type.INSTANT, "TIMESTAMP(6) WITH TIME ZONE"),
                            new Field("tiny", Type.decimal(18), "DECIMAL(20, 18)"),
                            new Field("huge", Type.decimal(2), "DECIMAL(26, 2)"),
                            Field.of("f", Type.DOUBLE),
                            new Field("s", Type.TEXT, "VARCHAR(20)")))
            .toList();
    private static final Map<Sample, List<List<Object>>> ROWS = new ConcurrentHashMap<>();

    /** A column, with its declaration in standard SQL. */
    public record Field(String name, Type type, String declaration) {
        static Field of(String name, Type type) {
            return new Field(name, type, type.sql(0));
        }
    }

    /** A row a line, with {@code ~} for a space that counts. */
    private final String text;

    Sample(String text) {
        this.text = text;
    }

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public List<Field> fields() {
        return this == TYPED ? TYPED_FIELDS : FIELDS;
    }

    public List<List<Object>> rows() {
        return ROWS.computeIfAbsent(this, table -> text.lines().map(this::row).toList());
    }

    private List<Object> row(String line) {
        String[] cells = line.split("\\|", -1);
        return IntStream.range(0, fields().size())
                .mapToObj(
                        place -> value(cells[place].strip(), fields().get(place).type()))
                .toList();
    }

    private static Object value(String cell, Type type) {
        if (cell.equals("null")) {
            return null;
        }
        return switch (type.family()) {
            case INTEGER, BIGINT, DECIMAL -> new BigDecimal(cell).setScale(type.scale());
            case DOUBLE -> Double.valueOf(cell);
            case TEXT -> cell.replace('~', ' ');
            case BOOLEAN -> Boolean.valueOf(cell);
            case DATE -> LocalDate.parse(cell);
            case TIMESTAMP -> LocalDateTime.parse(cell.replace(' ', 'T'));
            case INSTANT -> LocalDateTime.parse(cell.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
            case UUID, INET, ENUM, CITEXT, PERIOD, JSON, ARRAY -> new Rich(type, cell);
            case ESTIMATE, INTERVAL -> throw new IllegalArgumentException("not a stored type: " + type);
        };
    }
}
