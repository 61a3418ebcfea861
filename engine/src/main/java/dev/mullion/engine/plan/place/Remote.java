package dev.mullion.engine.plan.place;

import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.physical.KeyFilter;
import dev.mullion.engine.plan.physical.WideFrames;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.plan.rewrite.Rewriter;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A leaf that stands for the part of a plan which a source has taken. */
public final class Remote extends AbstractRelNode implements NamedRelation, Cluster.Input, WideFrames.Linked {
    private final @Nullable Source source;
    private final RelNode plan;
    private final Fragment fragment;

    /** Filled while the plan is placed, and only read after that. */
    private final List<KeyFilter> keyFilters = new ArrayList<>();

    /** The other end of each key filter that it is an end of. */
    private final List<Remote> partners = new ArrayList<>();

    /** Set as the key filters are. */
    private ParallelReads parallelReads = ParallelReads.NEVER;

    Remote(@Nullable Source source, RelNode plan, Fragment fragment) {
        super(plan.getCluster(), plan.getTraitSet());
        this.source = source;
        this.plan = plan;
        this.fragment = fragment;
        this.rowType = plan.getRowType();
    }

    /** The remote parts of a placed plan, those in its subqueries too. */
    public static List<Remote> within(RelNode placed) {
        return Plans.operators(placed).stream()
                .filter(Remote.class::isInstance)
                .map(Remote.class::cast)
                .toList();
    }

    /** A leaf that the engine makes while a plan runs, for rows that it computes outside the executor's query. */
    public static Remote inEngine(RelNode plan, Fragment fragment) {
        return new Remote(null, plan, fragment);
    }

    /** Whether it is the cluster's, so that its plan has remote parts of its own. */
    public boolean isOnCluster() {
        return source instanceof Cluster;
    }

    /** True of every leaf of a placed plan. */
    public boolean hasSource() {
        return source != null;
    }

    @Override
    public Source source() {
        return Objects.requireNonNull(source);
    }

    /** The operators that the source runs. */
    @Override
    public RelNode plan() {
        return plan;
    }

    public Fragment fragment() {
        return fragment;
    }

    /** The join keys that it is sent when it runs. */
    public List<KeyFilter> keyFilters() {
        return Collections.unmodifiableList(keyFilters);
    }

    /** The fragment with only the rows that have one of each filter's keys; absent if the source refuses those. */
    public Optional<Fragment.Streamed> narrowed(Map<KeyFilter, List<Object>> keys) {
        // A plan's fragments are opened on several threads, and Calcite's context is not safe to share.
        synchronized (getCluster()) {
            List<RexNode> conditions = keys.entrySet().stream()
                    .map(entry -> entry.getKey().condition(entry.getValue()))
                    .toList();
            RelNode filtered = new Rewriter(JoinReduction.NEVER).moveFilters(Plans.filter(plan, conditions));
            // Whatever is slow in the plan has been accepted already.
            return source().offer(filtered, Pushdown.ALWAYS) instanceof Translation.Pushed pushed
                            && pushed.fragment() instanceof Fragment.Streamed streamed
                    ? Optional.of(streamed)
                    : Optional.empty();
        }
    }

    /** Lets the fragments of a plan that has just been placed be read in parts. */
    static void allow(ParallelReads when, RelNode placed) {
        // One connection gives plain rows faster than a client takes them, and in the table's order.
        boolean plain = when == ParallelReads.AUTO
                && placed instanceof Remote whole
                && Plans.operators(whole.plan).stream().noneMatch(Windowing.class::isInstance);
        if (!plain) {
            within(placed).forEach(remote -> remote.parallelReads = when);
        }
    }

    public ParallelReads parallelReads() {
        return parallelReads;
    }

    /** How its fragment, or a narrowed form of it, is read when the source has connections to spare. */
    public Optional<Fragment.Split> split(Fragment form) {
        if (parallelReads == ParallelReads.NEVER || !(form instanceof Fragment.Streamed streamed)) {
            return Optional.empty();
        }
        synchronized (getCluster()) {
            return streamed.split(parallelReads, RowEstimates::of);
        }
    }

    public boolean takes(KeyFilter filter) {
        return source().pushdown() != Pushdown.NEVER
                && narrowed(Map.of(filter, List.of(filter.anyKey()))).isPresent();
    }

    void add(KeyFilter filter) {
        keyFilters.add(filter);
        partners.add(filter.from());
        filter.from().partners.add(this);
    }

    @Override
    public List<Remote> partners() {
        return Collections.unmodifiableList(partners);
    }

    @Override
    public String relation() {
        return "fragment_" + Integer.toUnsignedString(getId());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("relation", relation());
    }
}
