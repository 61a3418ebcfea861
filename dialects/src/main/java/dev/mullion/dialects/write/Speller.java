package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.Support;
import dev.mullion.plan.SortKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Looks features up in one source's profile and spells them. Every method may throw {@link Refusal}. */
record Speller(Dialect dialect, Profile profile) {
    Support require(Feature feature) {
        return profile.require(feature);
    }

    /** The text of one use of a feature that has a spelling. */
    String spell(Feature feature, SpelledCall call) {
        return require(feature)
                .spelling()
                .orElseThrow(() -> new IllegalStateException(dialect.name() + " has no spelling of " + feature.id()))
                .write(feature instanceof Feature.OfFunction use ? call.of(use.function()) : call);
    }

    SpelledCall call(List<Sql> operands, RelDataType type) {
        return new SpelledCall(this, operands, type, Optional.empty(), false, Map.of());
    }

    Sql literal(@Nullable Object value, RelDataType type) {
        if (value instanceof String written && !written.chars().allMatch(unit -> unit < 0x80)) {
            require(Clause.NON_ASCII_CONSTANT);
        }
        String text = value == null ? dialect.nullLiteral(type) : dialect.literal(value, type, profile.version());
        return new Sql(text, type, value == null, false, new Sql.Literal(value));
    }

    Sql value(Term term) {
        return term.predicate() ? term.sql().withText(dialect.asValue(term.sql().text())) : term.sql();
    }

    String predicate(Term term) {
        return term.predicate()
                ? term.sql().text()
                : dialect.asPredicate(term.sql().text());
    }

    String conjunction(List<Term> terms) {
        return terms.isEmpty() ? "1 = 1" : terms.stream().map(this::predicate).collect(Collectors.joining(" AND "));
    }

    /** The term as an operand of a comparison or as a key. */
    Sql compared(Term term) {
        Sql value = value(term);
        return value.origin() instanceof Sql.Stored stored
                ? value.withText(stored.column().compared().apply(stored.reference()))
                : value;
    }

    String equalityKey(Sql value) {
        return key(new Feature.OfEquality(value.kind()), value);
    }

    /** The value's equality key, if values that the source tells apart may share one. */
    Optional<String> mergedKey(Term term) {
        Sql value = value(term);
        return value.kind().equalsAsCarried()
                ? Optional.empty()
                : Optional.of(equalityKey(value)).filter(key -> !key.equals(value.text()));
    }

    /** The equality keys of two values that rows may be matched by. */
    List<String> matchKeys(Sql left, Sql right) {
        String leftKey = equalityKey(left);
        String rightKey = equalityKey(right);
        return List.of(
                dialect.matchKey(left, right).orElse(leftKey),
                dialect.matchKey(right, left).orElse(rightKey));
    }

    String orderKey(Sql value) {
        require(new Feature.OfOrder(value.kind()));
        return value.ordered() ? value.text() : forcedOrderKey(value);
    }

    /** The order key even of a value that needs none alone, for comparing it with one that does. */
    String forcedOrderKey(Sql value) {
        return key(new Feature.OfOrder(value.kind()), value);
    }

    /** The items of an ORDER BY. A column that holds no NULL gets no NULL order, which would cost it its index. */
    List<String> orderBy(List<SortKey> keys, List<Term> columns) {
        Set<String> seen = new HashSet<>();
        List<String> written = new ArrayList<>();
        for (SortKey key : keys) {
            Sql value = compared(columns.get(key.column()));
            String text = orderKey(value);
            if (value.origin() instanceof Sql.Stored stored && placesNulls(key) && dialect.sortsBare(stored)) {
                text = stored.reference();
            }
            if (!seen.add(text)) {
                continue;
            }
            String directed = key.descending() ? text + " DESC" : text;
            if (!value.nullable() || placesNulls(key)) {
                written.add(directed);
            } else if (dialect.nullOrder() == Dialect.NullOrder.STATED) {
                written.add(directed + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
            } else {
                written.add("CASE WHEN " + value.text() + " IS NULL THEN "
                        + (key.nullsFirst() ? "0 ELSE 1" : "1 ELSE 0") + " END");
                written.add(directed);
            }
        }
        return written;
    }

    /** Whether the dialect puts NULLs where the key wants them without being told. */
    private boolean placesNulls(SortKey key) {
        return switch (dialect.nullOrder()) {
            case STATED -> false;
            case LOWEST -> key.nullsFirst() != key.descending();
            case HIGHEST -> key.nullsFirst() == key.descending();
        };
    }

    private String key(Feature feature, Sql value) {
        return require(feature)
                .spelling()
                .map(spelling -> spelling.write(call(List.of(value), value.type())))
                .orElse(value.text());
    }
}
