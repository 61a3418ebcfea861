package dev.mullion.dialects.capability;

/**
 * A column as the source's own catalog describes it.
 *
 * @param table its table as a query names it, such as {@code pg.ticks}, for messages
 * @param jdbcType a constant of {@link java.sql.Types}
 * @param precision 0 when none is declared
 * @param collation its collation as the dialect's {@link Dialect#columnQuery} reports it; empty when unknown
 */
public record NativeColumn(
        String table,
        String name,
        int jdbcType,
        String typeName,
        int precision,
        int scale,
        boolean nullable,
        String collation) {}
