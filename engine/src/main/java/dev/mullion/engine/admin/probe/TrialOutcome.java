package dev.mullion.engine.admin.probe;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** What came of running a trial: its rows, or its error. */
record TrialOutcome(List<List<@Nullable Object>> rows, Optional<MullionException> error) {
    private static final double TOLERANCE = 1e-9;

    /** Reads a trial's result. A failure that says nothing about the trial itself is thrown. */
    static TrialOutcome of(RelNode trial, Supplier<BatchStream> result) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try {
            result.get().forEachRow(rows::add);
        } catch (MullionException failure) {
            if (EnumSet.of(ErrorCode.SOURCE_UNREACHABLE, ErrorCode.BUSY, ErrorCode.TIMEOUT, ErrorCode.CANCELLED)
                    .contains(failure.code())) {
                throw failure;
            }
            return new TrialOutcome(List.of(), Optional.of(failure));
        }
        if (!(trial instanceof Ordering)) {
            rows.sort(Comparator.comparing(TrialOutcome::text));
        }
        return new TrialOutcome(rows, Optional.empty());
    }

    /** How a source's outcome differs from this one, which is the engine's. */
    Optional<String> difference(TrialOutcome actual) {
        if (error.isPresent()) {
            String expected = "it should fail with " + error.get().code();
            if (actual.error.isEmpty()) {
                return Optional.of(expected + ", and gave an answer");
            }
            return actual.error
                    .filter(failure -> failure.code() == ErrorCode.INTERNAL)
                    .map(failure -> expected + ": " + failure.detail());
        }
        if (actual.error.isPresent()) {
            return Optional.of("it failed: " + actual.error.get().detail());
        }
        if (rows.size() != actual.rows.size()) {
            return Optional.of("it gave " + actual.rows.size() + " rows, and the engine " + rows.size());
        }
        return IntStream.range(0, rows.size())
                .filter(row -> !same(rows.get(row), actual.rows.get(row)))
                .mapToObj(row ->
                        "it gave " + text(actual.rows.get(row)) + " where the engine gave " + text(rows.get(row)))
                .findFirst();
    }

    private static boolean same(List<@Nullable Object> expected, List<@Nullable Object> actual) {
        return IntStream.range(0, expected.size())
                .allMatch(column -> sameValue(expected.get(column), actual.get(column)));
    }

    private static boolean sameValue(@Nullable Object expected, @Nullable Object actual) {
        if (expected instanceof Double first && actual instanceof Double second) {
            return first.equals(second) || Math.abs(first - second) <= TOLERANCE * Math.max(1, Math.abs(first));
        }
        return Objects.deepEquals(expected, actual);
    }

    private static String text(List<@Nullable Object> row) {
        return row.stream()
                .map(value ->
                        value == null ? "NULL" : value instanceof String text ? "'" + text + "'" : Values.text(value))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
