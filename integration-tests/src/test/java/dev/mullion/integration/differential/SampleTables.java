package dev.mullion.integration.differential;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.differential.model.PostgreSqlWording;
import dev.mullion.integration.differential.model.Rich;
import dev.mullion.integration.differential.model.Sample;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The {@link Sample} tables in a database, each column in the database's own type if it has one, and else as text with its type declared. */
final class SampleTables {
    private static final Map<String, Set<Type>> NATIVE = Map.of(
            "postgresql",
            Set.of(Type.UUID, Type.INET, Type.ENUM, Type.CITEXT, Type.PERIOD, Type.JSON, Type.ARRAY),
            "duckdb",
            Set.of(Type.UUID, Type.ENUM, Type.PERIOD, Type.JSON, Type.ARRAY),
            "h2",
            Set.of(Type.UUID, Type.ENUM),
            "mysql",
            Set.of(Type.ENUM, Type.JSON),
            "mariadb",
            Set.of(Type.ENUM),
            "trino",
            Set.of(Type.UUID));

    private SampleTables() {}

    /** Gives the options that a source needs for them. */
    static Map<String, Object> load(TestDatabase database) {
        String kind = database.name();
        if (kind.equals("postgresql")) {
            database.execute(PostgreSqlWording.PRELUDE.subList(0, 2).toArray(String[]::new));
        }
        Map<String, Object> declared = new HashMap<>();
        for (Sample table : Sample.values()) {
            create(database, table, field -> stored(kind, field));
            declared.put(
                    table.tableName(),
                    Map.of(
                            "columns",
                            table.fields().stream()
                                    .filter(field -> mustBeDeclared(kind, field))
                                    .collect(Collectors.toMap(
                                            Sample.Field::name,
                                            field -> field.type().equals(Type.INTEGER)
                                                    ? "INTEGER"
                                                    : field.declaration()))));
        }
        return declared;
    }

    static void create(TestDatabase database, Sample table, Function<Sample.Field, String> types) {
        String name = table.tableName();
        List<Sample.Field> fields = table.fields();
        database.createTable(
                name,
                fields.stream()
                        .map(field -> field.name() + " " + types.apply(field))
                        .collect(Collectors.joining(", ")),
                "");
        database.insert(
                name,
                table.rows().stream()
                        .map(row -> IntStream.range(0, row.size())
                                .mapToObj(place -> written(database.name(), fields.get(place), row.get(place)))
                                .toList())
                        .toList());
        // With an index, a database takes other roads to the same rows.
        for (String column : database.name().equals("trino")
                ? List.<String>of()
                : table == Sample.TYPED ? List.of("s", "u", "grade", "mail") : List.of("s", "m", "ts")) {
            database.execute("CREATE INDEX " + name + "_" + column + " ON " + name + " (" + column + ")");
        }
        if (database.name().equals("postgresql")) {
            // Taking the table for a large one, PostgreSQL would spend most of its time compiling queries.
            database.execute("ANALYZE " + name);
        }
    }

    static String stored(String database, Sample.Field field) {
        if (isHeldAsText(database, field)) {
            return "VARCHAR(60)";
        }
        return database.equals("postgresql")
                ? field.declaration().replace(Type.ENUM.sql(0), "grade")
                : field.declaration().replace("JSONB", "JSON");
    }

    private static Object written(String database, Sample.Field field, Object value) {
        if (value instanceof Rich rich) {
            return rich.type().equals(Type.ARRAY) && database.equals("postgresql")
                    ? rich.text().replace('[', '{').replace(']', '}')
                    : rich.text();
        }
        return value instanceof BigDecimal number && isHeldAsText(database, field) ? number.toPlainString() : value;
    }

    /** MySQL's BOOLEAN is only a name for a small integer, and all of SQLite's integers have 64 bits. */
    private static boolean mustBeDeclared(String database, Sample.Field field) {
        return isHeldAsText(database, field)
                || (field.type().equals(Type.INTEGER) && database.equals("sqlite"))
                || (field.type().equals(Type.BOOLEAN)
                        && Set.of("mysql", "mariadb").contains(database));
    }

    /** In a numeric column, SQLite would keep 15 digits. */
    private static boolean isHeldAsText(String database, Sample.Field field) {
        return field.type().isRich()
                ? !NATIVE.getOrDefault(database, Set.of()).contains(field.type())
                : database.equals("sqlite") && field.declaration().matches("DECIMAL\\([23]\\d.*");
    }
}
