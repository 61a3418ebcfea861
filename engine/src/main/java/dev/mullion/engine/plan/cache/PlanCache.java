package dev.mullion.engine.plan.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.bind.LiteralLifting;
import dev.mullion.engine.language.bind.StatementInputs;
import dev.mullion.engine.language.function.ParameterValue;
import dev.mullion.engine.language.parse.QueryShape;
import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.plan.rewrite.Rewriter;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.SourceTable;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans of recent queries, which save the next query of the same shape its parsing, binding and rewriting, and at times its placement. A plan is
 * used only while each name in it still resolves, for the caller, to the very table that it was made for. Thread-safe.
 */
public final class PlanCache {
    /** Characters of a statement, its parameters and its definitions together. */
    private static final int LONGEST = 20_000;

    private static final long MOST_BYTES = 16 << 20;
    private static final Duration IDLE = Duration.ofMinutes(1);

    /** Which inputs were lifted the last time that a shape was planned, so that the rest can be looked up. */
    private final Cache<Shape, Set<Integer>> freeInputs = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(IDLE)
            .maximumWeight(MOST_BYTES / 4)
            .weigher((Shape shape, Set<Integer> _free) -> shape.bytes())
            .build();

    private final Cache<Key, Entry> plans = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterAccess(IDLE)
            .maximumWeight(MOST_BYTES)
            .weigher((Key _key, Entry entry) -> entry.bytes())
            .build();

    /** The values of the {@code plan_cache} setting. */
    public enum Use {
        ON,
        OFF
    }

    /**
     * All but the statement itself that a plan depends on.
     *
     * @param settings compared by {@code equals}
     * @param definitions the text of each
     */
    public record Context(Catalog catalog, Object settings, ZoneId zone, List<String> definitions) {}

    /** What the cache has for one statement. Used by one thread. */
    public static final class Found {
        private final Entry entry;
        private final Map<Integer, RexNode> constants;

        private Found(Entry entry, Map<Integer, RexNode> constants) {
            this.entry = entry;
            this.constants = constants;
        }

        /** The query with slots for its constants. Other threads read it too. */
        public BoundQuery shared() {
            return entry.query();
        }

        /** How many of its literals and parameters may have other values. */
        public int lifted() {
            return entry.lifted().free().size();
        }

        /** How it runs, if an earlier placement holds for it. */
        public Optional<PhysicalPlan> placed() {
            return Optional.ofNullable(entry.placed().get()).flatMap(placed -> placed.with(constants));
        }

        /** A copy that is ready to be placed. */
        public BoundQuery query() {
            return entry.query().withPlan(entry.template().fill(constants));
        }

        /** Offers the placement of such a copy, which no cost has decided. Only the first is looked at. */
        public void offer(RelNode copy, PhysicalPlan plan, QueryScope scope) {
            if (!entry.offered().getAndSet(true)) {
                PlacedTemplate.of(entry.template(), constants, copy, plan, scope)
                        .ifPresent(entry.placed()::set);
            }
        }
    }

    private record Shape(List<String> pieces, User user, long catalog, Object settings, List<String> definitions) {
        int bytes() {
            return Stream.concat(pieces.stream(), definitions.stream())
                    .mapToInt(text -> 64 + 2 * text.length())
                    .sum();
        }
    }

    /** @param fixed the value of each input that is not free, by its number */
    private record Key(Shape shape, int inputs, Map<Integer, Optional<Object>> fixed) {}

    private record Entry(
            BoundQuery query,
            PlanTemplate template,
            LiteralLifting.Lifted lifted,
            int bytes,
            AtomicBoolean offered,
            AtomicReference<@Nullable PlacedTemplate> placed) {}

    /** Empty for a script that is not one statement, or is too long to be worth keeping. */
    public Optional<Request> request(String script, List<@Nullable Object> parameters, Context context) {
        long length = script.length()
                + context.definitions().stream().mapToLong(String::length).sum()
                + parameters.stream().mapToLong(PlanCache::length).sum();
        return length > LONGEST
                ? Optional.empty()
                : QueryShape.of(script).map(shape -> new Request(shape, parameters, context, (int) length));
    }

    /** A file's or a service's columns are found by reading it, and a view or a policy may have names of its own to check. */
    public static boolean takes(BoundQuery bound) {
        return !bound.readsClock()
                && !bound.reads().policiesReadMore()
                && bound.reads().tables().values().stream().allMatch(table -> whole(table) instanceof SqlTable);
    }

    private static SourceTable whole(SourceTable table) {
        return table instanceof GuardedTable guarded ? guarded.whole() : table;
    }

    /** The query as it would have been bound with no lifting. */
    public static BoundQuery unlifted(BoundQuery bound, LiteralLifting lifting) {
        return bound.withPlan(filled(bound.plan(), lifting.constants()));
    }

    private static RelNode filled(RelNode plan, Map<Integer, RexNode> constants) {
        return constants.isEmpty() ? plan : new PlanTemplate(plan).fill(constants);
    }

    /** The characters or bytes of a parameter's value. */
    public static int length(@Nullable Object parameter) {
        if (parameter instanceof ParameterValue.Rich rich) {
            return rich.text().length();
        }
        return parameter instanceof String text ? text.length() : parameter instanceof byte[] bytes ? bytes.length : 1;
    }

    /** One statement's dealings with the cache. */
    public final class Request {
        private final Context context;
        private final Shape shape;
        private final StatementInputs inputs;
        private final int length;

        private Request(QueryShape text, List<@Nullable Object> parameters, Context context, int length) {
            Catalog catalog = context.catalog();
            this.context = context;
            this.shape = new Shape(
                    text.pieces(), catalog.user(), catalog.version(), context.settings(), context.definitions());
            this.inputs = new StatementInputs(text.literals(), parameters);
            this.length = length;
        }

        public StatementInputs inputs() {
            return inputs;
        }

        /** The query with its plan rewritten, if the cache has one that holds for these inputs. */
        public Optional<Found> find() {
            return Optional.ofNullable(freeInputs.getIfPresent(shape))
                    .map(free -> plans.getIfPresent(key(free)))
                    .filter(this::isCurrent)
                    .flatMap(entry -> entry.lifted()
                            .constants(inputs, context.zone())
                            .map(constants -> new Found(entry, constants)));
        }

        /**
         * Rewrites a query, keeps its plan, and gives the copy of that which this statement is to run.
         *
         * @param bound a query that the cache {@link #takes}, with the slots that the lifting made
         */
        public BoundQuery keep(BoundQuery bound, LiteralLifting lifting, UnaryOperator<RelNode> rewrite) {
            Map<Integer, RexNode> weighed = lifting.constants(Rewriter.weighsConstantsOf(bound.plan()));
            BoundQuery rewritten = bound.withPlan(rewrite.apply(filled(bound.plan(), weighed)));
            LiteralLifting.Lifted lifted = lifting.without(weighed.keySet());
            PlanTemplate template = new PlanTemplate(rewritten.plan());
            int bytes = Ints.saturatedCast(2 * template.bytes() + shape.bytes() + 20L * length);
            plans.put(
                    key(lifted.free()),
                    new Entry(rewritten, template, lifted, bytes, new AtomicBoolean(), new AtomicReference<>()));
            freeInputs.put(shape, lifted.free());
            return rewritten.withPlan(template.fill(lifting.constants()));
        }

        private Key key(Set<Integer> free) {
            Map<Integer, Optional<Object>> fixed = new HashMap<>();
            for (int index = 0; index < inputs.size(); index++) {
                if (!free.contains(index)) {
                    Object value = inputs.value(index);
                    fixed.put(
                            index,
                            Optional.ofNullable(
                                    value instanceof byte[] bytes ? ByteBuffer.wrap(bytes.clone()) : value));
                }
            }
            return new Key(shape, inputs.size(), fixed);
        }

        /** A source looks at a table again every few seconds, and gives a new object only if it has changed. */
        @SuppressWarnings("ReferenceEquality")
        private boolean isCurrent(Entry entry) {
            try {
                for (Map.Entry<List<Name>, SourceTable> table :
                        entry.query().reads().tables().entrySet()) {
                    SourceTable now = context.catalog().resolve(table.getKey());
                    if (whole(now) != whole(table.getValue()) || !now.equals(table.getValue())) {
                        return false;
                    }
                }
                return true;
            } catch (MullionException reportedByBinding) {
                freeInputs.invalidate(shape);
                return false;
            }
        }
    }
}
