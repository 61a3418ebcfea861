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
    private static final double TPCH_TARGET = 6;
    private static final double DIRECT_TARGET = 2;
    private static final double SETTING_TARGET = 1.2;
    private static final double PEER_TARGET = 1.5;
    private static final double LOCAL_TARGET = 2;

    private final PrintStream output;
    private final List<Contender> contenders;
    private final List<String> notes = new ArrayList<>();
    private final List<Map<Contender, Cell>> tpch = new ArrayList<>();

    Report(PrintStream output, List<Contender> contenders) {
        this.output = output;
        this.contenders = contenders;
        line(
                "query",
                contenders.stream().map(Contender::title),
                "Trino / Mullion",
                "Mullion / the better setting",
                "missed");
        output.println("|---".repeat(contenders.size() + 4) + "|");
    }

    /** The lag is from {@link SettingLag}. The time to read the inputs is present for a row that is held to a local copy. */
    void row(Workload workload, Map<Contender, Cell> cells, double lag, OptionalDouble reading) {
        double ours = least(cells, Contender.MULLION);
        double lead = least(cells, Contender.TRINO) / ours;
        double peer = least(cells, Contender.FDW);
        double local = least(cells, Contender.DUCKDB) + reading.orElse(Double.NaN);
        List<String> missed = new ArrayList<>();
        note(lead < workload.target(), number(workload.target()) + "x Trino", missed);
        note(lag > SETTING_TARGET, number(SETTING_TARGET) + "x of the better setting", missed);
        note(
                ours > (workload.is(Workload.Trait.WHOLE) ? Math.max(PEER_TARGET * peer, peer + 1) : peer),
                "the FDW peer",
                missed);
        note(
                workload.is(Workload.Trait.NEAR_DIRECT) && ours > DIRECT_TARGET * least(cells, Contender.DIRECT),
                number(DIRECT_TARGET) + "x of direct",
                missed);
        note(ours > LOCAL_TARGET * local, number(LOCAL_TARGET) + "x of a local copy", missed);
        line(
                workload.name() + ". " + workload.title(),
                contenders.stream()
                        .map(each -> cells.containsKey(each) ? cells.get(each).text() : "-"),
                times(lead),
                times(lag),
                String.join(", ", missed));
        cells.forEach((contender, cell) -> note(workload.name() + ", " + contender.title(), cell));
        reading.ifPresent(millis -> notes.add(workload.name() + ": reading the inputs takes " + Cell.time(millis)
                + ", so Mullion takes " + times(ours / local) + " of that and DuckDB's time together"));
        if (workload.is(Workload.Trait.TPCH)) {
            tpch.add(cells);
        }
    }

    /** NaN where it was not measured, so that no comparison with it holds. */
    private static double least(Map<Contender, Cell> cells, Contender contender) {
        return cells.containsKey(contender) ? cells.get(contender).least().orElse(Double.NaN) : Double.NaN;
    }

    private static void note(boolean misses, String target, List<String> missed) {
        if (misses) {
            missed.add("**" + target + "**");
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
            row(
                    Workload.of("j", "geometric mean of " + tpch.size(), "", TPCH_TARGET),
                    means,
                    Double.NaN,
                    OptionalDouble.empty());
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

    private static String times(double ratio) {
        return Double.isNaN(ratio) ? "-" : String.format(Locale.ROOT, ratio < 20 ? "%.2fx" : "%.0fx", ratio);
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
