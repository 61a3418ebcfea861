package dev.mullion.dialects.sqlite;

import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.standard.IndexConditions;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** Predicates on a SQLite column as it is stored, which let an index find the rows that a checked read then tests. */
final class SqliteNarrowing {
    /** Far above the error of a double, however SQLite reads the bound. */
    private static final BigDecimal RELATIVE_MARGIN = new BigDecimal("1e-12");

    private SqliteNarrowing() {}

    static Optional<String> of(Sql.Stored stored, Form comparison, List<Sql> others) {
        if (comparison == Form.NOT_EQUALS) {
            return Optional.empty();
        }
        RelDataType type = stored.column().column().type();
        return switch (Carrier.of(type)) {
            case INTEGER, BIGINT -> integers(stored, comparison, others);
            case DECIMAL, DOUBLE ->
                has(stored.column(), SqliteColumn.Affinity.NUMERIC)
                        ? IndexConditions.ranges(stored.reference(), comparison, others, value -> around(value, type))
                        : Optional.empty();
            case DATE, TIMESTAMP, INSTANT -> times(stored.reference(), comparison, others);
            case TEXT -> text(stored, comparison, others);
            case BOOLEAN, REAL, BINARY, TIME -> Optional.empty();
        };
    }

    /** Whether SQLite's own equality of the column holds wherever ours does. */
    static boolean isStoredAsRead(StoredColumn stored) {
        Kind kind = Kind.of(stored.column().type());
        return (kind.isInteger() && has(stored, SqliteColumn.Affinity.NUMERIC))
                || (kind == Kind.TEXT && has(stored, SqliteColumn.Affinity.TEXT));
    }

    private static Optional<String> integers(Sql.Stored stored, Form comparison, List<Sql> others) {
        if (!isStoredAsRead(stored.column()) || !isComparedAsRead(stored)) {
            return Optional.empty();
        }
        // SQLite puts a constant in the place of a column that equals it, where a 32-bit read would call it a misfit.
        if (IndexConditions.isEquality(comparison)
                && others.size() == 1
                && others.get(0).constant().filter(Values::isWideInteger).isPresent()) {
            String key = others.get(0).text();
            return Optional.of(stored.reference() + " BETWEEN " + key + " AND " + key);
        }
        return Optional.of(IndexConditions.compare(stored.reference(), comparison, bare(others)));
    }

    /** What is equal by code point is equal under SQLite's other collations too. */
    private static Optional<String> text(Sql.Stored stored, Form comparison, List<Sql> others) {
        if (!IndexConditions.isEquality(comparison) || !isStoredAsRead(stored.column())) {
            return Optional.empty();
        }
        return new SqliteColumn(stored.column().origin())
                .indexCollation()
                .or(() -> isComparedAsRead(stored) ? Optional.of("BINARY") : Optional.empty())
                .map(name ->
                        IndexConditions.compare(stored.reference() + " COLLATE " + name, comparison, bare(others)));
    }

    /** Both sides of a join are left bare, so that either table can be the one that is looked up. */
    private static List<String> bare(List<Sql> values) {
        return Each.map(
                values,
                value -> value.origin() instanceof Sql.Stored stored && isStoredAsRead(stored.column())
                        ? stored.reference()
                        : value.text());
    }

    /** Numbers are let through, or a column of seconds since 1970 would give no rows in place of its error. */
    private static Optional<String> times(String column, Form comparison, List<Sql> others) {
        return IndexConditions.ranges(column, comparison, others, SqliteNarrowing::daysAround)
                .map(ranges -> "(" + ranges + " OR " + column + " >= -9e999 AND " + column + " < '')");
    }

    /** Every spelling starts with its date, which an offset puts at most a day from the date in UTC. */
    private static Optional<IndexConditions.Bounds> daysAround(Object value) {
        LocalDate day = LocalDate.parse(Values.text(value).substring(0, "yyyy-mm-dd".length()));
        return day.getYear() > 0 && day.getYear() < 9999
                ? Optional.of(new IndexConditions.Bounds("'" + day.minusDays(1) + "'", "'" + day.plusDays(2) + "'"))
                : Optional.empty();
    }

    /** A stored number may be half a unit of the last decimal from the value that it reads as. */
    private static Optional<IndexConditions.Bounds> around(Object value, RelDataType type) {
        if (value instanceof Double number && !(Double.isFinite(number) && Math.abs(number) < 1e300)) {
            return Optional.empty();
        }
        BigDecimal middle = new BigDecimal(value.toString());
        BigDecimal rounding = Kind.of(type) == Kind.DECIMAL
                ? BigDecimal.ONE.movePointLeft(type.getScale())
                : new BigDecimal("1e-300");
        BigDecimal margin = rounding.max(middle.abs().multiply(RELATIVE_MARGIN));
        return Optional.of(new IndexConditions.Bounds(
                Double.toString(middle.subtract(margin).doubleValue()),
                Double.toString(middle.add(margin).doubleValue())));
    }

    private static boolean has(StoredColumn stored, SqliteColumn.Affinity affinity) {
        return new SqliteColumn(stored.origin()).affinity() == affinity;
    }

    private static boolean isComparedAsRead(Sql.Stored stored) {
        return stored.column().compared() instanceof SqliteColumn.CheckedRead;
    }
}
