package dev.mullion.integration.differential;

import dev.mullion.engine.source.Pushdown;
import dev.mullion.integration.differential.Bench.Setting;
import dev.mullion.integration.differential.generate.Shrinker;
import dev.mullion.integration.differential.model.Query;
import dev.mullion.integration.differential.reference.Answer;
import dev.mullion.integration.differential.reference.Reference;
import dev.mullion.integration.postgres.WireClient;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/** Runs cases on one target, pushed and unpushed, and gathers the mismatches and the figures. */
final class Comparison implements AutoCloseable {
    private static final int REPORTS_OF_A_KIND = 6;

    private final String name;
    private final Bench bench;
    private final Consumer<String> log;
    private final Map<String, Integer> mismatches = new TreeMap<>();
    private final List<String> reports = new ArrayList<>();
    private int queries;
    private int withRows;
    private int pushed;
    private int windowed;
    private int windowsPushed;

    Comparison(Target target, Consumer<String> log) {
        this(target, WireClient.CHOSEN, log);
    }

    Comparison(Target target, boolean overWire, Consumer<String> log) {
        this.name = target.name();
        this.bench = new Bench(target, overWire);
        this.log = log;
    }

    /** Runs the case pushed and, if asked or if the reference leaves its answer open, unpushed too. */
    void run(Case each, boolean unpushedToo) {
        Query query = each.query();
        Setting never = new Setting(Bench.PLAIN, Pushdown.NEVER);
        Setting setting = Bench.settingOf(each.seed());
        Optional<Outcome> local =
                unpushedToo || each.answer() instanceof Answer.Open ? Optional.of(run(query, never)) : Optional.empty();
        Outcome remote = run(query, setting);
        count(each, remote);
        Optional<String> unpushed = local.flatMap(outcome -> Judge.complaint(query, each.answer(), outcome));
        Optional<String> complaint = Judge.complaint(query, each.answer(), remote);
        unpushed.ifPresent(text -> report(each, never, text));
        complaint.filter(text -> !unpushed.equals(complaint)).ifPresent(text -> report(each, setting, text));
        if (each.answer() instanceof Answer.Open
                && local.orElseThrow() instanceof Outcome.Gave first
                && remote instanceof Outcome.Gave second
                && !Judge.agree(Judge.asExpected(query, first.rows()), second.rows(), query.isOrdered())) {
            record(
                    each,
                    "two runs disagree",
                    () -> heading(each, setting, "disagrees with pushdown 'never'") + query.text(setting.source())
                            + "\n  never:  " + first + "\n  pushed: " + remote);
        }
    }

    /** One for each of the first mismatches of every kind. */
    List<String> reports() {
        return reports;
    }

    /** The share of queries that sent their source more than reading columns. */
    double pushedShare() {
        return (double) pushed / queries;
    }

    /** The share of queries with a window that sent one to their source. */
    double windowShare() {
        return (double) windowsPushed / windowed;
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "%s: %d queries (%d gave rows), %d mismatches; %.1f%% pushed more than a scan; %.1f%% of %d with a window pushed one",
                name,
                queries,
                withRows,
                mismatches.values().stream().mapToInt(Integer::intValue).sum(),
                100 * pushedShare(),
                100 * windowShare(),
                windowed);
    }

    @Override
    public void close() {
        bench.close();
    }

    private Outcome run(Query query, Setting setting) {
        return bench.run(query.text(setting.source()), setting);
    }

    private void count(Case each, Outcome outcome) {
        List<RelNode> sent = bench.sent();
        queries++;
        withRows += each.answer() instanceof Answer.Rows && outcome instanceof Outcome.Gave ? 1 : 0;
        pushed += sent.stream().anyMatch(Comparison::computes) ? 1 : 0;
        windowed += each.query().hasWindow() ? 1 : 0;
        windowsPushed += each.query().hasWindow() && sent.stream().anyMatch(Windowing.class::isInstance) ? 1 : 0;
    }

    private static boolean computes(RelNode operator) {
        return operator instanceof Project project
                ? !project.getProjects().stream().allMatch(RexInputRef.class::isInstance)
                : !(operator instanceof Scan);
    }

    private void report(Case each, Setting setting, String complaint) {
        record(each, setting.pushdown() == Pushdown.NEVER ? complaint + " unpushed" : complaint, () -> {
            Query small = Shrinker.shrink(each.query(), candidate -> shows(candidate, setting, complaint));
            String text = small.text(setting.source());
            Outcome outcome = run(small, setting);
            String expected = "an error";
            if (Reference.answer(small) instanceof Answer.Rows right) {
                expected = right.rows()
                        + (outcome instanceof Outcome.Gave gave
                                ? "\n  missing:  " + Judge.missing(right.rows(), gave.rows())
                                : "");
            }
            return heading(each, setting, complaint) + text + "\n  expected: " + expected + "\n  actual:   " + outcome
                    + "\n" + bench.explain(text, setting).indent(2);
        });
    }

    private boolean shows(Query candidate, Setting setting, String complaint) {
        Answer answer;
        try {
            candidate.text(setting.source());
            answer = Reference.answer(candidate);
        } catch (RuntimeException malformed) {
            // Cutting blindly can leave a step without a column or a key that it needs.
            return false;
        }
        return !(answer instanceof Answer.Ambiguous)
                && Judge.complaint(candidate, answer, run(candidate, setting)).equals(Optional.of(complaint));
    }

    private String heading(Case each, Setting setting, String complaint) {
        return "MISMATCH on " + name + ", seed " + each.seed() + ", pushdown " + setting.pushdown()
                + ", parallel_reads " + setting.parallelReads() + ": " + complaint + "\n  ";
    }

    private void record(Case each, String kind, Supplier<String> report) {
        if (mismatches.merge(kind, 1, Integer::sum) <= REPORTS_OF_A_KIND) {
            String text = report.get();
            reports.add(text);
            log.accept(text);
        } else {
            log.accept("also on " + name + ", seed " + each.seed() + ": " + kind);
        }
    }
}
