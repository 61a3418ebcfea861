package dev.mullion.engine.value;

import dev.mullion.plan.Each;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** The types of PostgreSQL that a client is told of, or may give a parameter. The numbers are those that its drivers know. */
public enum PostgreSqlType {
    BOOL(16, 1000, 1, 'B', "boolean", Types.BOOLEAN),
    BYTEA(17, 1001, -1, 'U', "bytea", Types.BINARY),
    CHAR(18, 1002, 1, 'Z', "\"char\"", CatalogType.CODE),
    NAME(19, 1003, 64, 'S', "name", Types.TEXT),
    INT8(20, 1016, 8, 'N', "bigint", Types.BIGINT),
    INT2(21, 1005, 2, 'N', "smallint", Types.INTEGER),
    INT2VECTOR(22, 1006, -1, 'A', "int2vector", CatalogType.VECTOR_TEXT),
    INT4(23, 1007, 4, 'N', "integer", Types.INTEGER),
    REGPROC(24, 1008, 4, 'N', "regproc", CatalogType.REGPROC),
    TEXT(25, 1009, -1, 'S', "text", Types.TEXT),
    OID(26, 1028, 4, 'N', "oid", CatalogType.OID),
    JSON(114, 199, -1, 'U', "json", Types.JSON),
    CIDR(650, 651, -1, 'I', "cidr", Types.INET),
    FLOAT4(700, 1021, 4, 'N', "real", Types.REAL),
    FLOAT8(701, 1022, 8, 'N', "double precision", Types.DOUBLE),
    INET(869, 1041, -1, 'I', "inet", Types.INET),
    BPCHAR(1042, 1014, -1, 'S', "character", Types.TEXT),
    VARCHAR(1043, 1015, -1, 'S', "character varying", Types.TEXT),
    DATE(1082, 1182, 4, 'D', "date", Types.DATE),
    TIME(1083, 1183, 8, 'D', "time without time zone", Types.TIME),
    TIMESTAMP(1114, 1115, 8, 'D', "timestamp without time zone", Types.TIMESTAMP),
    TIMESTAMPTZ(1184, 1185, 8, 'D', "timestamp with time zone", Types.INSTANT),
    INTERVAL(1186, 1187, 16, 'T', "interval", Types.INTERVAL),
    NUMERIC(1700, 1231, -1, 'N', "numeric", Types.of(Kind.DECIMAL)),
    REGCLASS(2205, 2210, 4, 'N', "regclass", CatalogType.REGCLASS),
    REGTYPE(2206, 2211, 4, 'N', "regtype", CatalogType.REGTYPE),
    UUID(2950, 2951, 16, 'U', "uuid", Types.UUID),
    JSONB(3802, 3807, -1, 'U', "jsonb", Types.JSON);

    /** What a modifier has added to it. */
    private static final int MODIFIER_BASE = 4;

    private static final Map<Integer, PostgreSqlType> BY_OID = Stream.of(values())
            .flatMap(type -> Stream.of(Map.entry(type.oid, type), Map.entry(type.arrayOid, type)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final int oid;
    private final int arrayOid;
    private final int length;
    private final char category;
    private final String sqlName;

    @SuppressWarnings("ImmutableEnumChecker") // no type changes once it is made
    private final RelDataType ours;

    PostgreSqlType(int oid, int arrayOid, int length, char category, String sqlName, RelDataType ours) {
        this.oid = oid;
        this.arrayOid = arrayOid;
        this.length = length;
        this.category = category;
        this.sqlName = sqlName;
        this.ours = ours;
    }

    /** The type that has this OID, or whose arrays have. */
    public static Optional<PostgreSqlType> withOid(int oid) {
        return Optional.ofNullable(BY_OID.get(oid));
    }

    /** The type as which a value is sent; for an array, that of its elements. */
    public static PostgreSqlType of(RelDataType type) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> BOOL;
            case INTEGER -> type.equals(CatalogType.OID) || CatalogType.isReference(type) ? OID : INT4;
            case BIGINT -> Types.isDuration(type) ? INTERVAL : INT8;
            case DECIMAL -> NUMERIC;
            case REAL -> FLOAT4;
            case DOUBLE -> FLOAT8;
            case TEXT, ENUM, CITEXT, OTHER ->
                type.equals(CatalogType.CODE) ? CHAR : type.equals(CatalogType.VECTOR_TEXT) ? INT2VECTOR : TEXT;
            case BINARY -> BYTEA;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP -> TIMESTAMP;
            case INSTANT -> TIMESTAMPTZ;
            case UUID -> UUID;
            case INET -> INET;
            case INTERVAL -> INTERVAL;
            case JSON, ROW, MAP -> JSONB;
            case ARRAY -> isArray(type) ? of(Types.element(type)) : JSONB;
        };
    }

    /** Whether it is sent as an array. One of arrays goes as JSON, since those of PostgreSQL must all be of one length. */
    public static boolean isArray(RelDataType type) {
        return Kind.of(type) == Kind.ARRAY && Kind.of(Types.element(type)) != Kind.ARRAY;
    }

    public static int oidOf(RelDataType type) {
        return isArray(type) ? of(type).arrayOid : of(type).oid;
    }

    /** The precision and scale of a decimal in one number, or -1. One of the greatest precision may have only a guessed scale. */
    public static int modifierOf(RelDataType type) {
        return Kind.of(type) == Kind.DECIMAL && type.getPrecision() < Types.MAX_PRECISION
                ? (type.getPrecision() << 16 | type.getScale()) + MODIFIER_BASE
                : -1;
    }

    /** What FORMAT_TYPE gives. */
    public static String format(int oid, int modifier) {
        int size = modifier - MODIFIER_BASE;
        return withOid(oid)
                .map(type -> type.sqlName
                        + (size < 0
                                ? ""
                                : type == NUMERIC
                                        ? "(" + (size >> 16) + "," + (size & 0xFFFF) + ")"
                                        : type == VARCHAR || type == BPCHAR ? "(" + size + ")" : "")
                        + (oid == type.oid ? "" : "[]"))
                .orElse(oid == 0 ? "-" : "???");
    }

    /** The OID of the type that a cast would mean by the name. */
    public static Optional<Integer> oidNamed(String written) {
        String name = written.strip().toLowerCase(Locale.ROOT).replaceFirst("^pg_catalog\\.", "");
        String element = name.replaceFirst("^_|\\[]$", "");
        return Each.first(
                        List.of(values()),
                        type -> type.sqlName.equals(element)
                                || (type != CHAR && type.typeName().equals(element)))
                .or(() -> TypeNames.simple(element).map(PostgreSqlType::of))
                .map(type -> element.equals(name) ? type.oid : type.arrayOid);
    }

    public int oid() {
        return oid;
    }

    public int arrayOid() {
        return arrayOid;
    }

    /** In bytes, or -1 if it varies. */
    public int length() {
        return length;
    }

    /** Its letter in {@code pg_type.typcategory}. */
    public char category() {
        return category;
    }

    /** Its name in {@code pg_type}. */
    public String typeName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The type that its values have in a plan. */
    public RelDataType ours() {
        return ours;
    }
}
