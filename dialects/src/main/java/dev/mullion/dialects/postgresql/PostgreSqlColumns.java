package dev.mullion.dialects.postgresql;

import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.standard.CheckedReads;
import dev.mullion.dialects.standard.IndexConditions;
import dev.mullion.dialects.standard.NarrowRanges;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.NestedNames;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** How a PostgreSQL column is typed and read. */
final class PostgreSqlColumns {
    /**
     * Sorts each column's collation into one that is "ordered" by code point, the database's "default", which is
     * deterministic, and any "other". Only the default and "C" can meet in one expression without an error. A foreign
     * table, even under a view, compares by its own server's rules unless told otherwise, and enforces no NOT NULL.
     */
    static final String DETAILS = """
        WITH RECURSIVE named AS (
          SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
          WHERE n.nspname = ? AND c.relname = ?),
        under (id) AS (
          SELECT oid FROM named
          UNION SELECT below.id FROM under, LATERAL (
            SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = under.id
            UNION ALL SELECT d.refobjid FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_depend d ON d.objid = r.oid
            WHERE r.ev_class = under.id AND d.classid = 'pg_catalog.pg_rewrite'::regclass
              AND d.refclassid = 'pg_catalog.pg_class'::regclass) below (id)),
        reach AS (SELECT EXISTS (SELECT FROM pg_catalog.pg_foreign_table JOIN under ON id = ftrelid) AS remote)
        SELECT a.attname, CASE
          WHEN l.oid IS NULL THEN ''
          WHEN remote THEN 'other'
          WHEN l.collname = 'C' THEN 'ordered'
          WHEN l.collname <> 'default' THEN 'other'
          WHEN COALESCE(to_jsonb(d) ->> 'datlocprovider', 'c') = 'c' AND d.datcollate IN ('C', 'POSIX') THEN 'ordered'
          WHEN to_jsonb(d) ->> 'datlocprovider' = 'b' THEN 'ordered'
          ELSE 'default' END,
          NULL, CASE WHEN remote OR EXISTS (SELECT FROM pg_catalog.pg_constraint k WHERE k.conrelid = a.attrelid
            AND k.contype = 'n' AND NOT k.convalidated AND a.attnum = ANY (k.conkey)) THEN 'unenforced' END
        FROM named JOIN pg_catalog.pg_attribute a ON a.attrelid = named.oid AND a.attnum > 0 CROSS JOIN reach
        LEFT JOIN pg_catalog.pg_collation l ON l.oid = a.attcollation
        JOIN pg_catalog.pg_database d ON d.datname = current_database()
        """;

    /** An extension's type outside the search path comes quoted, with its schema. */
    static final Pattern CITEXT = Pattern.compile("citext|(\".*\"\\.)\"citext\"");

    /** The types whose values are ours as they are, in a column and in its JSON. */
    private static final Map<String, RelDataType> PLAIN = Map.ofEntries(
            Map.entry("bool", Types.BOOLEAN),
            Map.entry("int4", Types.INTEGER),
            Map.entry("serial", Types.INTEGER),
            Map.entry("int8", Types.BIGINT),
            Map.entry("bigserial", Types.BIGINT),
            Map.entry("float4", Types.REAL),
            Map.entry("float8", Types.DOUBLE),
            Map.entry("bytea", Types.BINARY),
            Map.entry("date", Types.DATE),
            Map.entry("timestamp", Types.TIMESTAMP),
            Map.entry("timestamptz", Types.INSTANT),
            Map.entry("uuid", Types.UUID),
            Map.entry("inet", Types.INET),
            Map.entry("interval", Types.INTERVAL));

    /** The most digits that a NUMERIC can declare. The driver reports a negative scale as one past it. */
    private static final int MAX_DECLARED = 1000;

    private static final int SCALE_MODULUS = 2048;

    private final PostgreSql dialect;
    private final NativeColumn origin;
    private final ReadOptions options;
    private final CheckedReads checks;

    PostgreSqlColumns(PostgreSql dialect, NativeColumn origin, ReadOptions options) {
        this.dialect = dialect;
        this.origin = origin;
        this.options = options;
        this.checks = new CheckedReads(origin, options, this::raise);
    }

    StoredColumn read() {
        StoredColumn natural = natural();
        RelDataType from = natural.column().type();
        RelDataType to = options.declared().orElse(from);
        if (options.declared().isPresent()
                && Kind.of(from).isExactNumber()
                && Kind.of(to).isExactNumber()) {
            return rounded(to);
        }
        if (!to.equals(from) && PostgreSqlRichTypes.isNative(from) && NarrowRanges.relabels(to, from)) {
            return text(to, natural.fetched());
        }
        if (Kind.of(from) == Kind.TEXT && Kind.of(to) == Kind.UUID) {
            StoredColumn uuids = checks.checked(
                    to,
                    stored -> stored + "::text ~* '^[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8}$'",
                    stored -> stored + "::text::uuid");
            return uuids.fetchedAs(
                    stored -> PostgreSqlRichTypes.asText(uuids.read().apply(stored), to));
        }
        StoredColumn declared = NarrowRanges.declared(dialect, natural, options);
        return natural.column().nullable() ? declared.mayBeNull() : declared;
    }

    /** The column's own comparison, where reading it takes a cast or a collation that hides its index. */
    static Optional<String> narrow(Sql.Stored column, Form comparison, List<Sql> others) {
        String type = typeOf(column.column().origin());
        Kind kind = Kind.of(column.column().column().type());
        if (CheckedReads.comparesBare(column)) {
            return Optional.empty();
        }
        if (kind == Kind.ENUM || kind == Kind.CITEXT) {
            return PostgreSqlRichTypes.narrow(column, comparison, others);
        }
        if (type.equals("numeric") && kind.isExactNumber()) {
            return CheckedReads.narrowRounded(column, comparison, others);
        }
        if (kind != Kind.TEXT
                || !IndexConditions.isEquality(comparison)
                || !Set.of("bpchar", "citext", "text", "varchar").contains(type)) {
            return Optional.empty();
        }
        List<String> natives = others.stream()
                .flatMap(other -> asNative(column, other).stream())
                .toList();
        return natives.size() == others.size()
                ? Optional.of(IndexConditions.compare(column.reference(), comparison, natives))
                : Optional.empty();
    }

    /** A quoted constant takes the type of the column beside it. */
    private static Optional<String> asNative(Sql.Stored column, Sql other) {
        NativeColumn own = column.column().origin();

        if (other.origin() instanceof Sql.Stored stored) {
            NativeColumn theirs = stored.column().origin();
            boolean alike = typeOf(own).equals(typeOf(theirs)) && isUsual(own) && isUsual(theirs);
            return alike ? Optional.of(stored.reference()) : Optional.empty();
        }
        return other.constant().map(Object::toString).map(PostgreSql::string);
    }

    /** The type of an array, a composite or an enum, whose name the connector has spelled out. */
    static RelDataType nestedType(NativeColumn column) {
        return new NestedNames(name -> Optional.of(part(name)))
                .parse(column.typeName())
                .orElse(Types.JSON);
    }

    private static RelDataType part(String name) {
        if (name.startsWith("numeric(")) {
            return TypeNames.simple(name).orElse(Types.of(Kind.DECIMAL));
        }
        return switch (name) {
            case "int2" -> Types.INTEGER;
            case "numeric" -> Types.of(Kind.DECIMAL);
            case "time" -> Types.TIME;
            case "text", "varchar", "name" -> Types.TEXT;
            case "json", "jsonb" -> Types.JSON;
            case "cidr" -> Types.INET;
            case "citext" -> Types.CITEXT;
            default -> PLAIN.getOrDefault(name, Types.OTHER);
        };
    }

    private StoredColumn natural() {
        String name = typeOf(origin);
        if (name.equals("bpchar[]")) {
            return text(Types.array(Types.TEXT), stored -> "to_json(" + stored + "::text[])::text");
        }
        if (origin.jdbcType() == java.sql.Types.ARRAY || name.startsWith("ROW(")) {
            return text(
                    name.endsWith("]") || name.endsWith(")") ? nestedType(origin) : Types.JSON,
                    stored -> "to_json(" + stored + ")::text");
        }
        RelDataType same = PLAIN.get(name);
        if (same != null) {
            return plain(same).fetchedAs(stored -> PostgreSqlRichTypes.asText(stored, same));
        }
        UnaryOperator<String> cast = stored -> stored + "::text";
        return switch (name) {
            // Two of these would be added in 16 bits.
            case "int2", "smallserial" ->
                plain(Types.INTEGER)
                        .readAs(stored -> stored + "::integer")
                        .comparedAs(UnaryOperator.identity())
                        .fetchedAs(UnaryOperator.identity());
            case "oid" -> plain(Types.BIGINT).readAs(stored -> stored + "::bigint");
            case "numeric" -> numeric();
            case "money" -> rounded(Types.decimal(21, 2));
            case "time" -> checks.checked(Types.TIME, stored -> stored + " < '24:00'", UnaryOperator.identity());
            case "cidr" ->
                plain(Types.INET)
                        .readAs(stored -> stored + "::inet")
                        .fetchedAs(stored -> PostgreSqlRichTypes.asText(stored + "::inet", Types.INET));
            case "text", "varchar" -> text(Types.TEXT, UnaryOperator.identity());
            // The cast also drops the padding of a CHAR(n).
            case "bpchar", "char", "name" -> text(Types.TEXT, cast);
            case "json", "jsonb", "citext" -> text(part(name), cast);
            default -> text(name.startsWith("ENUM(") ? nestedType(origin) : Types.OTHER, cast);
        };
    }

    private StoredColumn plain(RelDataType type) {
        return StoredColumn.of(origin, type);
    }

    private StoredColumn text(RelDataType type, UnaryOperator<String> asText) {
        StoredColumn column = plain(type).readAs(asText);
        if (isUsual(origin)) {
            return origin.collation().equals("ordered") ? column.inOurOrder() : column;
        }
        return column.readAs(stored -> "(" + asText.apply(stored) + " COLLATE \"C\")")
                .fetchedAs(asText)
                .inOurOrder();
    }

    private StoredColumn numeric() {
        int precision = origin.precision() > MAX_DECLARED ? 0 : origin.precision();
        int scale = origin.scale() > MAX_DECLARED ? (origin.scale() % SCALE_MODULUS) - SCALE_MODULUS : origin.scale();
        RelDataType type = checks.decimalType(precision, scale);
        boolean narrower = precision == 0 || type.getScale() < scale || Types.wholeDigits(type) < precision - scale;
        if (narrower && options.scale().rounds()) {
            return rounded(type).noting(CheckedReads.roundingNote(type));
        }
        if (narrower) {
            // The scale of NaN is NULL.
            return checks.guessed(
                    type,
                    stored -> " WHEN SCALE(" + stored + ") <= " + type.getScale() + " AND ABS(" + stored + ") < 1e"
                            + Types.wholeDigits(type) + " THEN " + stored,
                    UnaryOperator.identity());
        }
        StoredColumn column = checks.checked(type, stored -> stored + " <> 'NaN'", UnaryOperator.identity());
        return options.misfitAsNull() ? column : column.comparedAs(UnaryOperator.identity());
    }

    private StoredColumn rounded(RelDataType type) {
        return checks.rounded(
                type,
                stored -> typeOf(origin).equals("numeric")
                        ? stored
                        : stored + (typeOf(origin).equals("oid") ? "::bigint" : "") + "::numeric",
                number -> Kind.of(type) == Kind.DECIMAL ? number : number + "::" + dialect.typeName(type));
    }

    /** The error for text that cannot be cast repeats the text. */
    private String raise(String before, String reference, String after, RelDataType type) {
        return "(" + PostgreSql.string(before + "'") + " || " + reference + "::text || "
                + PostgreSql.string("'" + after) + ")::" + dialect.typeName(type);
    }

    private static boolean isUsual(NativeColumn column) {
        return column.collation().equals("ordered") || column.collation().equals("default");
    }

    private static String typeOf(NativeColumn column) {
        return CITEXT.matcher(column.typeName()).matches() ? "citext" : column.typeName();
    }
}
