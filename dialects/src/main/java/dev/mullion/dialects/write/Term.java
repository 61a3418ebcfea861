package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A written expression, with what decides which clauses it may stand in.
 *
 * @param predicate whether the text is a bare predicate, which some databases do not take as a value
 * @param bare whether the text is just a column's name
 */
record Term(Sql sql, boolean predicate, boolean bare, Set<Trait> traits) {
    /** Something that an expression holds, at any depth. */
    enum Trait {
        /** A column of its own SELECT. */
        COLUMN,
        /** A value of an enclosing query. */
        OUTER,
        SUBQUERY,
        VOLATILE,
        AGGREGATE,
        WINDOW
    }

    /** Past this length an expression gets a name in a derived table, so that it is not written out again. */
    private static final int LONG_TEXT = 600;

    /** Templates may repeat an operand, so nesting can double a text at each level. */
    private static final int MAX_TEXT = 8 << 20;

    Term {
        if (sql.text().length() > MAX_TEXT) {
            throw new Refusal("the expression is too large to write");
        }
    }

    /** A column of a derived table. */
    static Term column(String reference, RelDataType type, boolean nullable, boolean ordered) {
        return new Term(
                new Sql(reference, type, nullable, ordered, new Sql.Computed()), false, true, Set.of(Trait.COLUMN));
    }

    /** An expression over others. */
    static Term computed(String text, RelDataType type, boolean predicate, List<Term> parts) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        parts.forEach(part -> traits.addAll(part.traits));
        return new Term(new Sql(text, type, true, false, new Sql.Computed()), predicate, false, traits);
    }

    Term with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Term(sql, predicate, bare, more);
    }

    Term nullable(boolean nullable) {
        return new Term(
                new Sql(sql.text(), sql.type(), nullable, sql.ordered(), sql.origin()), predicate, bare, traits);
    }

    Term typed(RelDataType type) {
        return new Term(
                new Sql(sql.text(), type, sql.nullable(), sql.ordered(), sql.origin()), predicate, bare, traits);
    }

    Term from(Sql.Origin origin) {
        return new Term(
                new Sql(sql.text(), sql.type(), sql.nullable(), sql.ordered(), origin), predicate, bare, traits);
    }

    /** This term as a subquery sees it. */
    Term fromInside() {
        return new Term(sql, predicate, false, Set.of(Trait.OUTER));
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether writing it a second time would cost too much, or give another value. */
    boolean isCostly() {
        String shortest = sql.origin() instanceof Sql.Unchecked unchecked ? unchecked.text() : sql.text();
        return has(Trait.SUBQUERY) || has(Trait.VOLATILE) || shortest.length() > LONG_TEXT;
    }

    /** Whether it is the same in every row. As a key, SQL would take a number for a column's position, or refuse it. */
    boolean isFixed() {
        return !has(Trait.COLUMN) && !has(Trait.AGGREGATE) && !has(Trait.WINDOW);
    }

    /** Whether it turns NULL by itself when an outer join finds no row. */
    boolean followsItsRow() {
        return bare || (sql.origin() instanceof Sql.Stored && has(Trait.COLUMN));
    }
}
