package dev.mullion.integration.differential.generate;

import dev.mullion.integration.differential.model.Expression;
import dev.mullion.integration.differential.model.Expression.Call;
import dev.mullion.integration.differential.model.Expression.Cast;
import dev.mullion.integration.differential.model.Expression.Literal;
import dev.mullion.integration.differential.model.Operation;
import dev.mullion.integration.differential.model.Rich;
import dev.mullion.integration.differential.model.Sample;
import dev.mullion.integration.differential.model.Type;
import java.util.List;
import java.util.Optional;

/** The expressions of {@link Sample#TYPED}'s types. None tells two spellings of one value apart, since which of them a group shows is open. */
record RichFormulas(Dice dice, Formulas formulas) {
    static final List<Type> TYPES =
            List.of(Type.UUID, Type.INET, Type.ENUM, Type.CITEXT, Type.PERIOD, Type.JSON, Type.ARRAY, Type.INSTANT);

    /** An expression of exactly the type that reads or gives one of these, if there is one. */
    Optional<Expression> of(Type type, int depth) {
        return Optional.ofNullable(
                switch (type.family()) {
                    case BOOLEAN -> condition(depth);
                    case INTEGER ->
                        dice.chance(70)
                                ? Call.of(
                                        Operation.ELEMENT,
                                        type,
                                        formulas.like(Type.ARRAY, depth),
                                        Literal.of(dice.between(0, 3)))
                                : Call.of(Operation.CARDINALITY, type, formulas.like(Type.ARRAY, depth));
                    case DOUBLE ->
                        Call.of(
                                Operation.CASE,
                                type,
                                formulas.condition(0),
                                new Literal(
                                        dice.of(
                                                Double.NaN,
                                                Double.NaN,
                                                Double.POSITIVE_INFINITY,
                                                Double.NEGATIVE_INFINITY),
                                        type),
                                formulas.like(type, depth));
                    case TEXT ->
                        switch (dice.between(0, 2)) {
                            case 0 -> Call.of(Operation.MEMBER_TEXT, type, formulas.like(Type.JSON, depth));
                            case 1 -> Call.of(Operation.REGEXP_REPLACE, type, formulas.like(type, depth), pattern());
                            default -> new Cast(formulas.like(dice.of(Type.UUID, Type.ENUM), depth), type, 0, false);
                        };
                    case TIMESTAMP -> {
                        Expression local = Call.of(
                                Operation.AT_ZONE,
                                type,
                                formulas.like(Type.INSTANT, depth),
                                Literals.text(dice.of("UTC", "Europe/Berlin", "Asia/Kathmandu")));
                        yield dice.chance(50)
                                ? local
                                : Call.of(Operation.ADD_PERIOD, type, local, formulas.like(Type.PERIOD, 0));
                    }
                    case PERIOD ->
                        Call.of(
                                dice.of(Operation.ADD_PERIODS, Operation.SUBTRACT_PERIODS),
                                type,
                                formulas.like(type, depth),
                                formulas.like(type, 0));
                    case JSON -> Call.of(Operation.MEMBER, type, formulas.like(type, depth));
                    case ARRAY -> Call.of(Operation.PAIR, type, integer(), integer());
                    default -> null;
                });
    }

    private Expression condition(int depth) {
        Expression value = formulas.like(dice.of(Type.ARRAY, Type.ARRAY, Type.JSON, Type.INET, Type.TEXT), depth);
        return switch (value.type().family()) {
            case ARRAY ->
                dice.chance(40)
                        ? Formulas.test(Operation.HAS_ELEMENT, value, integer())
                        : Formulas.test(dice.of(Operation.CONTAINS, Operation.OVERLAPS), value, formulas.beside(value));
            case JSON ->
                Formulas.test(
                        Operation.CONTAINS,
                        value,
                        dice.chance(50)
                                ? formulas.beside(value)
                                : new Literal(
                                        new Rich(Type.JSON, dice.of("{\"a\":9}", "{\"b\":[2]}", "1", "{}")),
                                        Type.JSON));
            case INET -> Formulas.test(Operation.IN_NETWORK, value, formulas.beside(value));
            default -> Formulas.test(Operation.REGEXP_LIKE, value, pattern());
        };
    }

    private Expression integer() {
        return dice.chance(50)
                ? Literal.of(dice.of(1, 9, 10))
                : new Cast(formulas.like(Type.INTEGER, 0), Type.INTEGER, 0, false);
    }

    private Expression pattern() {
        return Literals.text(dice.of("^a", "b$", "[0-9]+", "a.", "\\.", "[^a-z]", "(ab|é)", "😀", "a1?2"));
    }
}
