package dev.mullion.integration.differential.generate;

import dev.mullion.integration.differential.model.Expression.Literal;
import dev.mullion.integration.differential.model.Sample;
import dev.mullion.integration.differential.model.Span;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Constants, mostly those that the tables hold, so that conditions sometimes hold too. */
record Literals(Dice dice) {
    Literal near(Type type) {
        if (dice.chance(4)) {
            return new Literal(null, type);
        }
        return switch (type.family()) {
            case INTEGER -> dice.chance(85) ? Literal.of(dice.between(-2, 7)) : stored(type);
            case BIGINT -> dice.chance(70) ? Literal.of(dice.between(-1, 5)) : stored(type);
            case DECIMAL -> dice.chance(50) ? decimal() : stored(Type.decimal(dice.of(2, 2, dice.isTyped() ? 18 : 10)));
            case TEXT ->
                dice.chance(80) ? stored(type) : text(dice.of("B", "b", " ", "\\", "'", "\"", "?", "ß", "\uFFFD"));
            case DOUBLE, BOOLEAN, DATE, TIMESTAMP, INSTANT, UUID, INET, ENUM, CITEXT, PERIOD, JSON, ARRAY ->
                stored(type);
            case ESTIMATE, INTERVAL -> throw new IllegalArgumentException("no constant is near " + type);
        };
    }

    Literal decimal() {
        BigDecimal value =
                new BigDecimal(dice.of("0.5", "2.5", "-1.5", "0.1", "1.005", "3.0", "0.333333333333", "100.00"));
        return new Literal(value, Type.decimal(value.scale()));
    }

    Literal pattern(boolean escaped) {
        List<String> pieces = new ArrayList<>(
                List.of("%", "%", "%", "_", "_", "a", "a", "A", "b", "e", "é", "x", " ", "\\", "😀", "[", "*"));
        if (escaped) {
            pieces.addAll(List.of("!%", "!%", "!_", "!_", "!!"));
        }
        return text(Stream.generate(() -> dice.among(pieces))
                .limit(dice.between(1, 3))
                .collect(Collectors.joining()));
    }

    Span span() {
        return dice.of(
                new Span(1, ChronoUnit.MICROS),
                new Span(1, ChronoUnit.SECONDS),
                new Span(90, ChronoUnit.MINUTES),
                new Span(24, ChronoUnit.HOURS),
                new Span(0, ChronoUnit.DAYS),
                new Span(1, ChronoUnit.DAYS),
                new Span(30, ChronoUnit.DAYS),
                new Span(1, ChronoUnit.MONTHS),
                new Span(1, ChronoUnit.YEARS));
    }

    static Literal text(String value) {
        return new Literal(value, Type.TEXT);
    }

    private Literal stored(Type type) {
        boolean typed = dice.isTyped()
                && Sample.TYPED.fields().stream().anyMatch(field -> field.type().equals(type));
        Sample table = typed ? Sample.TYPED : dice.of(Sample.FACTS, Sample.FACTS, Sample.OTHERS);
        List<Object> values = IntStream.range(0, table.fields().size())
                .filter(place -> table.fields().get(place).type().equals(type))
                .boxed()
                .flatMap(place -> table.rows().stream().map(row -> row.get(place)))
                .filter(Objects::nonNull)
                .toList();
        return new Literal(dice.among(values), type);
    }
}
