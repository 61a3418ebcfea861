package dev.mullion.engine.store;

import dev.mullion.dialects.duckdb.DuckDb;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.WidestType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** How a stored column follows a query whose types change, as they do with the values of a file, or with an enum's labels. */
public final class StoredTypes {
    private StoredTypes() {}

    /** A type for both what is stored and what is now written; empty if there is none. Text takes the type that gives it its meaning. */
    public static Optional<RelDataType> holding(RelDataType stored, RelDataType written) {
        Kind old = Kind.of(stored);
        Kind now = Kind.of(written);
        if (Types.name(stored).equals(Types.name(written))) {
            return Optional.of(stored);
        }
        if (old == Kind.ENUM && now == Kind.ENUM) {
            return Optional.of(Types.enumeration(Stream.of(written, stored)
                    .flatMap(type -> Types.names(type).stream())
                    .distinct()
                    .toList()));
        }
        if (old.carrier() == Carrier.TEXT
                && now.carrier() == Carrier.TEXT
                && (old == Kind.TEXT || now == Kind.TEXT || (old == Kind.JSON && now.isNested()))) {
            return Optional.of(written);
        }
        return old.holdsJson() || Types.isNumber(stored) ? WidestType.of(List.of(stored, written)) : Optional.empty();
    }

    /** Gives a table's columns other types. */
    public static void alter(Transaction transaction, String table, List<RelDataType> from, List<RelDataType> to) {
        for (int column = 0; column < to.size(); column++) {
            String name = StoreRows.name(column);
            RelDataType type = to.get(column);
            if (!StoreRows.typeName(type).equals(StoreRows.typeName(from.get(column)))) {
                transaction.update("ALTER TABLE " + table + " ALTER " + name + " TYPE " + StoreRows.typeName(type));
            } else if (Kind.of(from.get(column)) == Kind.TEXT && Kind.of(type).isRich()) {
                transaction.update("UPDATE " + table + " SET " + name + " = " + DuckDb.parsed(name, type));
            }
        }
    }
}
