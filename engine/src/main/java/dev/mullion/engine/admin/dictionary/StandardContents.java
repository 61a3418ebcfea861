package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The contents of information_schema's tables, but for those about keys. */
record StandardContents(Inventory inventory) {
    private static final int TIME_DIGITS = 6;
    private static final Map<PostgreSqlType, Integer> BITS = Map.of(
            PostgreSqlType.INT4, 32, PostgreSqlType.INT8, 64, PostgreSqlType.FLOAT4, 24, PostgreSqlType.FLOAT8, 53);

    Map<String, Supplier<Contents<?, ?>>> byName() {
        return Map.of(
                "information_schema_catalog_name",
                        () -> Contents.of(List.of(inventory)).with("catalog_name", Inventory::database),
                "character_sets", () -> Contents.of(List.of(inventory)),
                "schemata",
                        () -> Contents.of(inventory.namespaces())
                                .with("catalog_name", Namespace::catalog)
                                .with("schema_name", Namespace::standardName)
                                .with(
                                        "schema_owner",
                                        _namespace -> inventory.user().name()),
                "tables",
                        () -> named(inventory.tables())
                                .with(
                                        "table_type",
                                        table -> table.sort() == ListedRelation.Sort.VIEW ? "VIEW" : "BASE TABLE"),
                "views",
                        () -> named(Each.filter(inventory.tables(), table -> table.sort() == ListedRelation.Sort.VIEW)),
                "columns", this::columns,
                "table_privileges", this::privileges,
                "role_table_grants", this::privileges);
    }

    private static Contents<ListedRelation, ListedRelation> named(List<ListedRelation> tables) {
        return Contents.of(tables).withPlace("table", ListedRelation::namespace, ListedRelation::name);
    }

    private Contents<?, ?> privileges() {
        return named(inventory.tables())
                .with("grantor grantee", _table -> inventory.user().name());
    }

    private Contents<?, ?> columns() {
        return named(inventory.tables())
                .with("udt_catalog", table -> table.namespace().catalog())
                .forEach(List::of, table -> Attribute.of(inventory.columns(table)))
                .withDetail("column_name", attribute -> attribute.column().name())
                .withDetail("ordinal_position", Attribute::number)
                .withDetail("dtd_identifier", attribute -> Integer.toString(attribute.number()))
                .withDetail("is_nullable", attribute -> attribute.column().nullable() ? "YES" : "NO")
                .withDetail(
                        "data_type",
                        attribute -> attribute.isArray()
                                ? "ARRAY"
                                : PostgreSqlType.format(attribute.sentAs().oid(), -1))
                .withDetail(
                        "udt_name",
                        attribute -> (attribute.isArray() ? "_" : "")
                                + attribute.sentAs().typeName())
                .withDetail(
                        "numeric_precision",
                        attribute -> hasDigits(attribute)
                                ? Integer.valueOf(attribute.type().getPrecision())
                                : bits(attribute))
                .withDetail(
                        "numeric_precision_radix",
                        attribute -> Kind.of(attribute.type()) == Kind.DECIMAL
                                ? Integer.valueOf(10)
                                : bits(attribute) == null ? null : Integer.valueOf(2))
                .withDetail(
                        "numeric_scale",
                        attribute -> hasDigits(attribute)
                                        || (bits(attribute) != null
                                                && Kind.of(attribute.type()).isInteger())
                                ? Types.scale(attribute.type())
                                : null)
                .withDetail("datetime_precision", StandardContents::timeDigits);
    }

    private static boolean hasDigits(Attribute attribute) {
        return PostgreSqlType.modifierOf(attribute.type()) >= 0;
    }

    private static @Nullable Integer bits(Attribute attribute) {
        return attribute.isArray() ? null : BITS.get(attribute.sentAs());
    }

    private static @Nullable Integer timeDigits(Attribute attribute) {
        if (attribute.isArray() || "DT".indexOf(attribute.sentAs().category()) < 0) {
            return null;
        }
        return attribute.sentAs() == PostgreSqlType.DATE ? 0 : TIME_DIGITS;
    }
}
