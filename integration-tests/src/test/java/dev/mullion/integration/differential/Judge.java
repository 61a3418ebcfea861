package dev.mullion.integration.differential;

import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Query;
import dev.mullion.integration.differential.model.Rich;
import dev.mullion.integration.differential.reference.Answer;
import dev.mullion.integration.differential.reference.Estimate;
import dev.mullion.integration.differential.reference.Reference;
import dev.mullion.integration.differential.reference.RichValues;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds a run's outcome against the right answer. */
final class Judge {
    private Judge() {}

    /** What is wrong with the outcome, in words that are the same for faults of one kind. */
    static Optional<String> complaint(Query query, Answer answer, Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            boolean allowed = failed.isAboutValue() && (!(answer instanceof Answer.Rows) || Reference.mayFail(query));
            String detail = failed.detail().replaceAll("'[^']*'|[-\\d.]+", "_").replaceAll("source \\w+|\\s+", " ");
            return allowed
                    ? Optional.empty()
                    : Optional.of(
                            "failed with " + failed.code() + ": " + detail.substring(0, Math.min(70, detail.length())));
        }
        if (answer instanceof Answer.Failure) {
            return Optional.of("raised no error");
        }
        return answer instanceof Answer.Rows right
                        && !agree(right.rows(), ((Outcome.Gave) outcome).rows(), query.isOrdered())
                        && !(Reference.mayFail(query)
                                && agree(loosely(right.rows()), ((Outcome.Gave) outcome).rows(), query.isOrdered()))
                ? Optional.of("gave wrong rows")
                : Optional.empty();
    }

    static boolean agree(List<List<Object>> expected, List<List<Object>> actual, boolean ordered) {
        if (expected.size() != actual.size()) {
            return false;
        }
        return ordered
                ? IntStream.range(0, expected.size()).allMatch(row -> sameRow(expected.get(row), actual.get(row)))
                : missing(expected, actual).isEmpty();
    }

    /** The expected rows that no actual row is left to match. */
    static List<List<Object>> missing(List<List<Object>> expected, List<List<Object>> actual) {
        // Being close is not transitive, so a row may have to give up its match to one that has no other.
        int[] owners = new int[actual.size()];
        Arrays.fill(owners, -1);
        return IntStream.range(0, expected.size())
                .filter(row -> !claim(row, expected, actual, owners, new BitSet()))
                .mapToObj(expected::get)
                .toList();
    }

    private static boolean claim(
            int row, List<List<Object>> expected, List<List<Object>> actual, int[] owners, BitSet asked) {
        int[] matches = IntStream.range(0, owners.length)
                .filter(other -> sameRow(expected.get(row), actual.get(other)))
                .toArray();
        for (int other : matches) {
            if (owners[other] < 0) {
                owners[other] = row;
                return true;
            }
        }
        for (int other : matches) {
            if (!asked.get(other)) {
                asked.set(other);
                if (claim(owners[other], expected, actual, owners, asked)) {
                    owners[other] = row;
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean sameRow(List<Object> expected, List<Object> actual) {
        return expected.size() == actual.size()
                && IntStream.range(0, expected.size())
                        .allMatch(column -> same(expected.get(column), actual.get(column)));
    }

    /** A run's rows, to hold another's against. */
    static List<List<Object>> asExpected(Query query, List<List<Object>> rows) {
        List<Column> columns = query.relation().columns();
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(place -> row.get(place) instanceof String text
                                        && columns.get(place).type().isRich()
                                ? new Rich(columns.get(place).type(), text)
                                : row.get(place))
                        .toList())
                .toList();
    }

    /** A decimal beside others that pass 38 digits. It keeps 30, or if it is a quotient, 12 and 10 decimals. */
    private record Rounded(BigDecimal value) {
        boolean admits(BigDecimal other) {
            int magnitude = value.precision() - value.scale();
            int decimals = Math.min(30 - magnitude, value.scale() >= 16 ? Math.max(10, 12 - magnitude) : value.scale());
            return value.subtract(other).abs().compareTo(BigDecimal.valueOf(5, decimals + 1)) <= 0;
        }
    }

    private static List<List<Object>> loosely(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof BigDecimal number && number.scale() > 0 && number.signum() != 0
                                ? new Rounded(number)
                                : value)
                        .toList())
                .toList();
    }

    private static boolean same(Object expected, Object actual) {
        if (expected instanceof Rich rich) {
            return actual instanceof String text && RichValues.compare(rich, new Rich(rich.type(), text)) == 0;
        }
        if (actual instanceof BigDecimal number) {
            return expected instanceof Rounded rounded
                    ? rounded.admits(number)
                    : expected instanceof BigDecimal exact && exact.compareTo(number) == 0;
        }
        Object wanted = expected instanceof Double number ? new Estimate(number, 0) : expected;
        return wanted instanceof Estimate estimate
                ? actual instanceof Double number && estimate.admits(number)
                : Objects.equals(expected, actual);
    }
}
