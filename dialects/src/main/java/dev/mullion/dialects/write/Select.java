package dev.mullion.dialects.write;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One SELECT while it is being built. Each operator adds to it if SQL's order of clauses allows, or else wraps it. */
final class Select {
    String from;
    List<Term> items;
    final List<Term> where = new ArrayList<>();
    final List<Term> having = new ArrayList<>();
    List<String> groupBy = List.of();
    List<String> orderBy = List.of();
    List<String> distinctOn = List.of();
    long offset;
    OptionalLong limit = OptionalLong.empty();

    boolean joined;
    boolean grouped;
    boolean windowed;

    /** Whether FROM, or a key, reads a value of an enclosing query. */
    boolean readsOuter;

    Select(String from, List<Term> items) {
        this.from = from;
        this.items = items;
    }

    boolean isCut() {
        return offset > 0 || limit.isPresent();
    }

    /** Whether it has nothing that is evaluated after WHERE. */
    boolean isPlain() {
        return !grouped && !windowed && !isCut();
    }

    boolean isCorrelated() {
        return readsOuter
                || Stream.of(items, where, having).flatMap(List::stream).anyMatch(term -> term.has(Term.Trait.OUTER));
    }

    boolean any(Iterable<Integer> columns, Predicate<Term> test) {
        for (int column : columns) {
            if (test.test(items.get(column))) {
                return true;
            }
        }
        return false;
    }

    /** The statement with the given select list. An order that cuts nothing counts only at the top. */
    String text(Speller speller, List<String> selected, boolean top) {
        StringBuilder sql = new StringBuilder("SELECT ")
                .append(distinctOn.isEmpty() ? "" : "DISTINCT ON (" + String.join(", ", distinctOn) + ") ")
                .append(selected.isEmpty() ? "1" : String.join(", ", selected))
                .append(" FROM ")
                .append(from);
        if (!where.isEmpty()) {
            sql.append(" WHERE ").append(speller.conjunction(where));
        }
        if (!groupBy.isEmpty()) {
            sql.append(" GROUP BY ").append(String.join(", ", groupBy));
        }
        if (!having.isEmpty()) {
            sql.append(" HAVING ").append(speller.conjunction(having));
        }
        boolean sorted = !orderBy.isEmpty() && (top || isCut() || !distinctOn.isEmpty());
        if (sorted) {
            sql.append(" ORDER BY ").append(String.join(", ", orderBy));
        }
        if (isCut()) {
            sql.append(speller.dialect().limit(offset, limit, sorted));
        }
        return sql.toString();
    }

    /** The statement with its columns named, to stand in FROM or in a set operation. */
    String named(Speller speller) {
        List<String> selected = new ArrayList<>();
        for (Term item : items) {
            selected.add(speller.value(item).text() + " AS " + SqlWriter.columnName(selected.size()));
        }
        return text(speller, selected.isEmpty() ? List.of("1 AS " + SqlWriter.columnName(0)) : selected, false);
    }
}
