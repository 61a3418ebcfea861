package dev.mullion.plan.type;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** A type of a {@linkplain Kind#isRich rich} kind. Calcite sees nothing inside it, so none of its rules takes it apart. */
final class RichType extends RelDataTypeImpl {
    private static final Pattern BARE_NAME = Pattern.compile("[A-Za-z_]\\w*");

    private final Kind kind;
    private final List<String> names;
    private final List<RelDataType> parts;
    private final String name;

    RichType(Kind kind, List<String> names, List<RelDataType> parts) {
        this.kind = kind;
        this.names = List.copyOf(names);
        this.parts = List.copyOf(parts);
        this.name = spelled();
        computeDigest();
    }

    Kind kind() {
        return kind;
    }

    List<String> names() {
        return names;
    }

    List<RelDataType> parts() {
        return parts;
    }

    String name() {
        return name;
    }

    @Override
    public boolean isNullable() {
        return true;
    }

    @Override
    public SqlTypeName getSqlTypeName() {
        return SqlTypeName.OTHER;
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
        text.append(name);
        parts.stream()
                .filter(CatalogType.class::isInstance)
                .forEach(part -> text.append(" OF ").append(part));
    }

    private String spelled() {
        if (kind == Kind.ARRAY) {
            return Types.name(parts.get(0)) + "[]";
        }
        if (kind == Kind.ENUM) {
            return listed(names.stream().map(label -> "'" + label.replace("'", "''") + "'"));
        }
        if (kind == Kind.ROW) {
            return listed(IntStream.range(0, names.size())
                    .mapToObj(field -> quoted(names.get(field)) + " " + Types.name(parts.get(field))));
        }
        if (kind == Kind.MAP) {
            return listed(parts.stream().map(Types::name));
        }
        // Stores know a duration as INTERVAL.
        return kind == Kind.INTERVAL ? "INTERVAL YEAR TO SECOND" : kind.name();
    }

    private String listed(Stream<String> items) {
        return items.collect(Collectors.joining(", ", kind + "(", ")"));
    }

    private static String quoted(String field) {
        return BARE_NAME.matcher(field).matches() ? field : '"' + field.replace("\"", "\"\"") + '"';
    }
}
