package dev.mullion.connectors.jdbc;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import dev.mullion.plan.Statistics;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Reads a row of a dialect's statistics query. What cannot be read is left unknown. */
final class StatisticsRow {
    static final int WIDTH = 5;

    private static final double LEAST_CORRELATION = 0.99;

    private static final Splitter VALUES = Splitter.onPattern("[{},\"]").omitEmptyStrings();
    private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();

    private StatisticsRow() {}

    static Statistics read(List<String> row, long tableRows) {
        double distinct = number(row.get(1)).orElse(0);
        DoubleSummaryStatistics values = VALUES.splitToStream(row.get(3))
                .flatMapToDouble(value -> position(value).stream())
                .summaryStatistics();
        return new Statistics(
                distinct == 0
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(distinct > 0 ? distinct : -distinct * tableRows),
                number(row.get(2)).orElse(0),
                values.getCount() == 0
                        ? Optional.empty()
                        : Optional.of(new Statistics.Span(values.getMin(), values.getMax())),
                Math.abs(number(row.get(4)).orElse(0)) >= LEAST_CORRELATION);
    }

    private static OptionalDouble number(String text) {
        return Statistics.position(Doubles.tryParse(text));
    }

    private static OptionalDouble position(String text) {
        if (text.indexOf('-', 1) != "2000".length()) {
            return number(text);
        }
        try {
            return Statistics.position(
                    text.length() < TIMESTAMP_LENGTH
                            ? LocalDate.parse(text)
                            : LocalDateTime.parse(
                                    text.substring(0, TIMESTAMP_LENGTH).replace(' ', 'T')));
        } catch (DateTimeParseException otherForm) {
            return OptionalDouble.empty();
        }
    }
}
