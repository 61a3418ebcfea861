package dev.mullion.engine.admin.probe;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.run.QueryRunner;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Runs trials in sources and in the engine. Thread-safe. */
public final class Prober {
    private final QueryRunner runner;

    /** The engine's outcome of each trial of a feature, which is the same for every source. */
    private final Map<Feature, List<TrialOutcome>> expected = new ConcurrentHashMap<>();

    public Prober(QueryRunner runner) {
        this.runner = runner;
    }

    /** A verdict on each feature that the source is sent. */
    public Map<Feature, Verdict> probe(Source source) {
        Profile profile = source.describe().profile();
        Trials trials = new Trials();
        Map<Feature, Verdict> verdicts = new LinkedHashMap<>();
        for (Feature feature : Feature.all()) {
            if (profile.support(feature).isPushed()) {
                verdicts.put(feature, probe(source, feature, trials.of(feature)));
            }
        }
        return verdicts;
    }

    private Verdict probe(Source source, Feature feature, List<RelNode> trials) {
        Verdict verdict = compare(source, trials, expected.computeIfAbsent(feature, unused -> inEngine(trials)));
        if (verdict.status() != Verdict.Status.NOT_RUN) {
            return verdict;
        }
        // A source whose times stop at milliseconds cannot be given the usual values.
        List<RelNode> coarse = Each.map(trials, Prober::inMilliseconds);
        return coarse.equals(trials) ? verdict : compare(source, coarse, inEngine(coarse));
    }

    private List<TrialOutcome> inEngine(List<RelNode> trials) {
        return Each.map(
                trials,
                trial -> TrialOutcome.of(trial, () -> runner.run(PhysicalPlan.inEngine(trial), new QueryScope())));
    }

    private static RelNode inMilliseconds(RelNode node) {
        if (!(node instanceof InlineRows inline)) {
            return Plans.withInputs(node, Each.map(node.getInputs(), Prober::inMilliseconds));
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : inline.rows()) {
            List<@Nullable Object> cut = new ArrayList<>(row);
            for (int column = 0; column < cut.size(); column++) {
                if (cut.get(column) instanceof LocalDateTime timestamp) {
                    cut.set(column, timestamp.truncatedTo(ChronoUnit.MILLIS));
                } else if (cut.get(column) instanceof Instant instant) {
                    cut.set(column, instant.truncatedTo(ChronoUnit.MILLIS));
                }
            }
            rows.add(cut);
        }
        return rows.equals(inline.rows())
                ? node
                : new InlineRows(node.getCluster(), inline.name(), node.getRowType(), rows);
    }

    private static Verdict compare(Source source, List<RelNode> trials, List<TrialOutcome> outcomes) {
        Verdict verdict = new Verdict(Verdict.Status.NOT_RUN, "");
        for (int index = 0; index < trials.size(); index++) {
            RelNode trial = trials.get(index);
            Translation translation = source.convention().translate(trial, new QueryScope());
            if (translation instanceof Translation.Exact exact
                    && exact.fragment() instanceof Fragment.Streamed fragment) {
                Optional<String> difference =
                        outcomes.get(index).difference(TrialOutcome.of(trial, () -> fragment.open(new QueryScope())));
                if (difference.isPresent()) {
                    return new Verdict(Verdict.Status.FAILED, difference.get());
                }
                verdict = new Verdict(Verdict.Status.VERIFIED, "");
            } else if (translation instanceof Translation.Inexact kept && verdict.status() == Verdict.Status.NOT_RUN) {
                verdict = new Verdict(Verdict.Status.NOT_RUN, kept.reason());
            }
        }
        return verdict;
    }
}
