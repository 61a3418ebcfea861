package dev.mullion.dialects.sqlite;

import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** What a SQLite column's declared type promises, which outside a STRICT table is nothing. */
record SqliteColumn(NativeColumn origin) {
    private static final Pattern SIZE = Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");

    /** What SQLite converts a value to before it stores or compares it. */
    enum Affinity {
        NUMERIC,
        TEXT,
        NONE
    }

    /** A value that is already stored as we hold it costs no call into Java. Neither form keeps a collation. */
    record CheckedRead(NativeColumn origin, RelDataType type, boolean orNull, boolean guessed)
            implements UnaryOperator<String> {
        private static final Map<Kind, String> STORAGE =
                Map.of(Kind.BIGINT, "integer", Kind.DOUBLE, "real", Kind.TEXT, "text", Kind.BINARY, "blob");

        @Override
        public String apply(String reference) {
            Kind kind = Sqlite.readAs(type);
            String size = kind == Kind.DECIMAL ? ", " + type.getPrecision() + ", " + type.getScale() : "";
            String names =
                    orNull && !guessed ? "" : ", " + Sqlite.text(origin.table()) + ", " + Sqlite.text(origin.name());
            String what =
                    kind != Kind.DECIMAL ? kind.name() : !guessed ? "ROUNDED" : orNull ? "DECIMAL_OR_NULL" : "DECIMAL";
            String call = Sqlite.FUNCTION_PREFIX + "READ_" + what + "(" + reference + size + names + ")";
            String storage = STORAGE.get(kind);
            return storage == null
                    ? call
                    : "CASE typeof(" + reference + ") WHEN '" + storage + "' THEN " + reference + " ELSE " + call
                            + " END";
        }
    }

    StoredColumn stored(ReadOptions options) {
        RelDataType type = options.declared().or(() -> namedType(options)).orElse(Types.TEXT);
        Kind kind = Kind.of(type);
        StoredColumn column = StoredColumn.of(origin, type);
        column = has(Sqlite.Trait.UTF8) ? column.inOurOrder() : column;
        if (has(Sqlite.Trait.ENFORCED) && kind == enforcedKind()) {
            return kind == Kind.TEXT ? column.readAs(SqliteColumn::binary).fetchedAs(UnaryOperator.identity()) : column;
        }
        // Nothing holds a stored number to its column's scale.
        boolean guessed = kind == Kind.DECIMAL
                && options.declared().isEmpty()
                && !options.scale().rounds();
        column = (guessed ? column.guessing() : column)
                .readAs(new CheckedRead(origin, type, options.misfitAsNull(), guessed))
                .fetchedAs(UnaryOperator.identity())
                .noting(options.declared().isPresent() ? "" : note(options));
        if (options.misfitAsNull()) {
            return column.mayBeNull();
        }
        // Only a blob can be a misfit here, and it equals no text.
        return kind == Kind.TEXT && affinity() == Affinity.TEXT ? column.comparedAs(SqliteColumn::binary) : column;
    }

    /** By SQLite's rules, which look for parts of words. */
    Affinity affinity() {
        if (has(Sqlite.Trait.SAMPLED) || has(Sqlite.Trait.QUERIED)) {
            return Affinity.NONE;
        }
        String name = origin.typeName().toUpperCase(Locale.ROOT);
        if (name.contains("INT")) {
            return Affinity.NUMERIC;
        }
        if (name.contains("CHAR") || name.contains("CLOB") || name.contains("TEXT")) {
            return Affinity.TEXT;
        }
        return name.isEmpty() || name.contains("BLOB") || name.equals("ANY") ? Affinity.NONE : Affinity.NUMERIC;
    }

    /** The collation, other than BINARY, under which an index holds the column. */
    Optional<String> indexCollation() {
        return Stream.of(Sqlite.Trait.NOCASE, Sqlite.Trait.RTRIM)
                .filter(this::has)
                .map(Enum::name)
                .findFirst();
    }

    private boolean has(Sqlite.Trait trait) {
        return List.of(origin.collation().split(" ", -1)).contains(trait.name());
    }

    private String baseName() {
        return SIZE.matcher(origin.typeName())
                .replaceAll(" ")
                .strip()
                .replaceAll("\\s+", " ")
                .toUpperCase(Locale.ROOT);
    }

    private @Nullable Kind enforcedKind() {
        return Map.of(
                        "INT",
                        Kind.BIGINT,
                        "INTEGER",
                        Kind.BIGINT,
                        "REAL",
                        Kind.DOUBLE,
                        "TEXT",
                        Kind.TEXT,
                        "BLOB",
                        Kind.BINARY)
                .get(baseName());
    }

    /** Every integer type holds 64 bits here, and every floating one is a double. */
    private Optional<RelDataType> namedType(ReadOptions options) {
        String name = baseName();
        if (name.matches("(UNSIGNED )?(TINY|SMALL|MEDIUM|BIG ?)?(INT|INTEGER|SERIAL)\\d*( UNSIGNED)?")) {
            return Optional.of(Types.BIGINT);
        }
        if (isDecimal()) {
            int scale = options.scale().decimals();
            boolean learned = options.scale().origin() == ReadOptions.Origin.LEARNED;
            return Optional.of(declaredDecimal()
                    .map(own -> learned ? Types.decimal(Types.wholeDigits(own) + scale, scale) : own)
                    .orElse(Types.decimal(Types.MAX_PRECISION, scale)));
        }
        return TypeNames.simple(name)
                .map(type -> Kind.of(type).isRich() && !Types.isJson(type) ? Types.TEXT : type)
                .map(type -> Kind.of(type).isFloating() ? Types.DOUBLE : type)
                .or(() -> affinity() == Affinity.TEXT ? Optional.of(Types.TEXT) : Optional.empty());
    }

    private boolean isDecimal() {
        return baseName().matches("DECIMAL|DEC|NUMERIC|NUMBER|MONEY");
    }

    private Optional<RelDataType> declaredDecimal() {
        Matcher size = SIZE.matcher(origin.typeName());
        return size.find() ? TypeNames.parse("DECIMAL" + size.group()) : Optional.empty();
    }

    private String note(ReadOptions options) {
        if (has(Sqlite.Trait.SAMPLED)) {
            return "has no declared type; its type is that of its first values";
        }
        if (isDecimal() && declaredDecimal().isEmpty() && options.scale().rounds()) {
            return "has no declared precision of up to 38 digits; rounded to "
                    + options.scale().decimals() + " decimals";
        }
        return namedType(options).isEmpty() ? "has no known type; read as text" : "";
    }

    private static String binary(String reference) {
        return reference + " COLLATE BINARY";
    }
}
