package dev.mullion.plan.type;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** Reads the name of a type, as a CAST or a config spells it. */
public final class TypeNames {
    private static final Pattern NAME =
            Pattern.compile("([A-Z0-9_ ]+?) ?(?:\\( ?(\\d{1,9}) ?(?:, ?(\\d{1,9}) ?)?\\))?( WITH[A-Z ]+)?");

    private static final Map<String, RelDataType> PLAIN = plainNames();

    private TypeNames() {}

    /** The type of that name. A length or a time's precision is accepted and not kept. */
    public static Optional<RelDataType> parse(String name) {
        return new NestedNames(TypeNames::simple).parse(name);
    }

    /** As {@link #parse}, for a type with no parts. */
    public static Optional<RelDataType> simple(String name) {
        Matcher parts = NAME.matcher(name.strip().toUpperCase(Locale.ROOT).replaceAll("\\s+", " "));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String base = parts.group(1) + Objects.requireNonNullElse(parts.group(4), "");
        RelDataType type = PLAIN.get(base);
        if (type == null || Kind.of(type) != Kind.DECIMAL || parts.group(2) == null) {
            return Optional.ofNullable(type);
        }
        int precision = Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        boolean valid = precision >= 1 && precision <= Types.MAX_PRECISION && scale <= precision;
        return valid ? Optional.of(Types.decimal(precision, scale)) : Optional.empty();
    }

    /** What to say of a name that {@link #parse} does not know. */
    public static String unknown(String name) {
        return "unknown type " + name
                + "; use BOOLEAN, INT, BIGINT, DECIMAL(p, s) with s <= p <= 38, REAL, DOUBLE, VARCHAR, VARBINARY, DATE, TIME, TIMESTAMP[TZ], INTERVAL, UUID, INET, CITEXT, JSON, ENUM, ARRAY, ROW or MAP";
    }

    private static Map<String, RelDataType> plainNames() {
        Map<String, RelDataType> names = new HashMap<>();
        BiConsumer<RelDataType, String> add =
                (type, spellings) -> Stream.of(spellings.split(", ", -1)).forEach(each -> names.put(each, type));
        add.accept(Types.BOOLEAN, "BOOLEAN, BOOL");
        add.accept(Types.INTEGER, "INTEGER, INT, INT4, SMALLINT, INT2, TINYINT");
        add.accept(Types.BIGINT, "BIGINT, INT8, INT64, LONG");
        add.accept(Types.of(Kind.DECIMAL), "DECIMAL, DEC, NUMERIC");
        add.accept(Types.REAL, "REAL, FLOAT4");
        add.accept(Types.DOUBLE, "DOUBLE, DOUBLE PRECISION, FLOAT, FLOAT8, FLOAT64");
        add.accept(
                Types.TEXT,
                "VARCHAR, CHARACTER VARYING, CHAR VARYING, CHAR, CHARACTER, NVARCHAR, TEXT, STRING, NAME, BPCHAR");
        add.accept(Types.BINARY, "VARBINARY, BINARY, BINARY VARYING, BYTEA, BLOB");
        add.accept(Types.DATE, "DATE");
        add.accept(Types.TIME, "TIME, TIME WITHOUT TIME ZONE");
        add.accept(Types.TIMESTAMP, "TIMESTAMP, DATETIME, TIMESTAMP WITHOUT TIME ZONE");
        add.accept(Types.INSTANT, "TIMESTAMPTZ, TIMESTAMP WITH TIME ZONE, TIMESTAMP WITH LOCAL TIME ZONE");
        add.accept(Types.JSON, "JSON, JSONB");
        add.accept(Types.INTERVAL, "INTERVAL, INTERVAL YEAR TO SECOND");
        add.accept(Types.UUID, "UUID");
        add.accept(Types.INET, "INET, IPADDRESS");
        add.accept(Types.CITEXT, "CITEXT");
        add.accept(Types.OTHER, "OTHER");
        add.accept(CatalogType.OID, "OID");
        add.accept(CatalogType.REGCLASS, "REGCLASS");
        add.accept(CatalogType.REGTYPE, "REGTYPE");
        add.accept(CatalogType.REGNAMESPACE, "REGNAMESPACE");
        add.accept(CatalogType.REGPROC, "REGPROC");
        return Map.copyOf(names);
    }
}
