package dev.mullion.integration.benchmark;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the comparison as Markdown, a row as soon as it is known. */
final class Report {
    private static final double TPCH_TARGET = 2;
    private static final double DIRECT_TARGET = 2;

    private final PrintStream output;
    private final List<Contender> contenders;
    private final List<String> notes = new ArrayList<>();
    private final List<Map<Contender, Cell>> tpch = new ArrayList<>();

    Report(PrintStream output, List<Contender> contenders) {
        this.output = output;
        this.contenders = contenders;
        line("query", contenders.stream().map(Contender::title), "Trino / Mullion", "target", "verdict");
        output.println("|---".repeat(contenders.size() + 4) + "|");
    }

    void row(Workload workload, Map<Contender, Cell> cells) {
        OptionalDouble lead = ratio(cells, Contender.TRINO, Contender.MULLION);
        String target = number(workload.target()) + "x";
        String verdict = verdict(lead, workload.target());
        String shown = times(lead);
        if (cells.get(Contender.TRINO) instanceof Cell.TimedOut late
                && cells.get(Contender.MULLION) instanceof Cell.Timed ours) {
            OptionalDouble least = OptionalDouble.of((double) late.cap().toMillis() / ours.millis());
            shown = "over " + times(least);
            verdict = least.getAsDouble() >= workload.target() ? "met, with no answer to compare" : verdict;
        }
        if (workload.is(Workload.Trait.NEAR_DIRECT)) {
            OptionalDouble lag = ratio(cells, Contender.MULLION, Contender.DIRECT);
            target += "; within " + number(DIRECT_TARGET) + "x of direct";
            if (lag.isPresent()) {
                verdict += "; " + (lag.getAsDouble() <= DIRECT_TARGET ? "met" : "**missed**") + " at " + times(lag);
            }
        }
        line(
                workload.name() + ". " + workload.title(),
                contenders.stream()
                        .map(each -> cells.containsKey(each) ? cells.get(each).text() : "-"),
                shown,
                target,
                verdict);
        cells.forEach((contender, cell) -> note(workload.name() + ", " + contender.title(), cell));
        if (workload.is(Workload.Trait.TPCH)) {
            tpch.add(cells);
        }
    }

    private void note(String where, Cell cell) {
        if (cell instanceof Cell.Failed failed) {
            notes.add(where + " failed: `" + failed.reason().replace('`', '\'') + "`");
        } else if (cell instanceof Cell.Disagreed disagreed) {
            notes.add(where + " gave another answer: `" + disagreed.difference() + "`");
        }
    }

    void finish() {
        if (tpch.size() > 1) {
            Map<Contender, Cell> means = new EnumMap<>(Contender.class);
            contenders.forEach(each ->
                    geometricMean(each).ifPresent(mean -> means.put(each, new Cell.Timed(mean, 1, Map.of()))));
            row(Workload.of("j", "geometric mean of " + tpch.size(), "", TPCH_TARGET), means);
        }
        output.println();
        notes.stream().distinct().forEach(note -> output.println("- " + note));
    }

    /** A contender that missed a query has no mean. */
    private OptionalDouble geometricMean(Contender contender) {
        double logarithms = 0;
        for (Map<Contender, Cell> cells : tpch) {
            if (!(cells.get(contender) instanceof Cell.Timed timed)) {
                return OptionalDouble.empty();
            }
            logarithms += Math.log(timed.millis());
        }
        return OptionalDouble.of(Math.exp(logarithms / tpch.size()));
    }

    private static OptionalDouble ratio(Map<Contender, Cell> cells, Contender above, Contender below) {
        return cells.get(above) instanceof Cell.Timed first && cells.get(below) instanceof Cell.Timed second
                ? OptionalDouble.of(first.millis() / second.millis())
                : OptionalDouble.empty();
    }

    private static String verdict(OptionalDouble lead, double target) {
        if (lead.isEmpty()) {
            return "not compared";
        }
        String verdict = lead.getAsDouble() >= target ? "met" : "**missed**";
        return lead.getAsDouble() < 1 ? verdict + ", **slower than Trino**" : verdict;
    }

    private static String times(OptionalDouble ratio) {
        return ratio.isEmpty()
                ? "-"
                : String.format(Locale.ROOT, ratio.getAsDouble() < 20 ? "%.2fx" : "%.0fx", ratio.getAsDouble());
    }

    private static String number(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private void line(String first, Stream<String> middle, String... rest) {
        output.println(Stream.of(Stream.of(first), middle, Stream.of(rest))
                .flatMap(cells -> cells)
                .collect(Collectors.joining(" | ", "| ", " |")));
    }
}
