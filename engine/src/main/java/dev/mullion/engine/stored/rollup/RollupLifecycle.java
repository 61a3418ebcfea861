package dev.mullion.engine.stored.rollup;

import com.google.common.collect.Lists;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.RollupCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.refresh.Exporter;
import dev.mullion.engine.stored.rollup.refresh.LiveRollup;
import dev.mullion.engine.stored.rollup.refresh.Refresher;
import dev.mullion.engine.stored.rollup.refresh.RollupQueries;
import dev.mullion.engine.stored.rollup.refresh.TriggerInstaller;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Export;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupOptions;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.engine.stored.rollup.state.StaleTimes;
import dev.mullion.engine.value.Name;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Makes, changes, refreshes and drops rollups. */
record RollupLifecycle(RollupQueries queries, Refresher refresher, Exporter exporter, RefreshTimetable timetable) {
    private static final int LONGEST_NAME = 128;
    private static final int MOST_ROLLUPS = 1000;

    void create(RollupCommand.Create create, Caller caller, QueryScope scope) {
        String name = create.name().text();
        RollupOptions options = RollupOptions.NONE.with(create.options());
        if (registry().find(new Name(name, false)).isPresent()) {
            if (create.ifMissing()) {
                return;
            }
            throw ErrorCode.DUPLICATE_NAME.error("there is already a rollup " + name);
        }
        checkName(name);
        BucketedQuery shape = examine(create, caller, scope);
        Refresher.check(options, shape);
        String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        Rollup rollup = Rollup.unloaded(
                RollupDefinition.of(id, name, create.query().text(), caller.settings(), shape), options);
        registry().activity(rollup).inTurn(scope, () -> {
            registry().add(rollup);
            try {
                if (options.detect() == RollupOptions.Detect.TRIGGERS) {
                    new TriggerInstaller(queries).start(rollup, options, scope);
                }
                return refresher.refreshNow(rollup, false, scope);
            } catch (MullionException failure) {
                abandon(rollup, failure);
                throw failure;
            }
        });
        queries.engine().catalogChanged();
        timetable.follow(rollup);
    }

    /** Goes on past a rollup that fails, but not to those that read it, and then fails itself. */
    List<Refresher.Outcome> refresh(RollupCommand.Refresh refresh, QueryScope scope) {
        List<Refresher.Outcome> outcomes = new ArrayList<>();
        List<Rollup> failed = new ArrayList<>();
        List<MullionException> failures = new ArrayList<>();
        for (Rollup rollup : chosen(refresh)) {
            try {
                if (failed.stream().anyMatch(rollup::reads)) {
                    failed.add(rollup);
                } else {
                    outcomes.add(refresher.refresh(rollup, refresh.full(), scope));
                }
            } catch (MullionException failure) {
                scope.check();
                failed.add(rollup);
                failures.add(failure);
            }
        }
        if (!failures.isEmpty()) {
            MullionException first = failures.get(0);
            String names = Each.text(failed, Rollup::name);
            throw first.code().causedBy(first.getCause(), "could not refresh " + names + ": " + first.detail());
        }
        return outcomes;
    }

    /** Changes the options. Triggers are installed anew if {@code reinstall} says so, or if there were none. */
    void alter(Name name, UnaryOperator<RollupOptions> change, boolean reinstall, QueryScope scope) {
        inTurn(registry().named(name), scope, rollup -> {
            RollupOptions options = change.apply(rollup.options());
            if (options.detect() == RollupOptions.Detect.COLUMN) {
                Refresher.check(options, queries.bind(rollup.definition(), scope));
            }
            boolean triggers = options.detect() == RollupOptions.Detect.TRIGGERS;
            boolean installs = triggers && (reinstall || rollup.watched().isEmpty());
            Rollup changed;
            if (installs) {
                changed = new TriggerInstaller(queries).start(rollup, options, scope);
            } else if (!triggers && !rollup.watched().isEmpty()) {
                changed = new TriggerInstaller(queries).stop(rollup, options, scope);
            } else {
                changed = registry().update(rollup, (now, transaction) -> now.with(options, now.watched()));
            }
            timetable.follow(changed);
            if (installs) {
                refresher.refreshNow(changed, false, scope);
            }
            return changed;
        });
    }

    /** Gives the number of buckets marked. A time with no offset is read in the rollup's zone. */
    long invalidate(RollupCommand.Invalidate invalidate, QueryScope scope) {
        Rollup rollup = registry().named(invalidate.name());
        RollupDefinition definition = rollup.definition();
        RelDataType type = definition.timeKind() == Kind.INSTANT ? Types.INSTANT : Types.TIMESTAMP;
        long from = Ticks.of(TextValues.parse(invalidate.from(), type, definition.zone()));
        long to = Ticks.of(TextValues.parse(invalidate.to(), type, definition.zone()));
        if (from > to) {
            throw ErrorCode.INVALID_ARGUMENT.error("the time after FROM is later than that after TO");
        }
        TickRanges buckets = definition.grain().touched(TickRanges.of(from, to + 1));
        registry().mark(rollup, StaleTimes.marking(buckets));
        long frozen = definition.grain().count(buckets.intersect(rollup.frozen()));
        if (frozen > 0) {
            scope.warn(frozen + " of the buckets are older than freeze_after, and will not be computed again");
        }
        return definition.grain().count(buckets.minus(rollup.frozen()));
    }

    void drop(RollupCommand.Drop drop, QueryScope scope) {
        if (drop.ifExists() && registry().find(drop.name()).isEmpty()) {
            return;
        }
        Rollup named = registry().named(drop.name());
        if (!drop.cascade()) {
            registry().requireUnread(named);
        }
        for (Rollup rollup : Lists.reverse(registry().withAllAbove(named))) {
            timetable.cancel(rollup);
            try {
                inTurn(rollup, scope, now -> remove(now, scope));
            } catch (MullionException failure) {
                registry().find(new Name(rollup.name(), true)).ifPresent(timetable::follow);
                throw failure;
            }
        }
    }

    List<@Nullable Object> export(RollupCommand.Export export, QueryScope scope) {
        TableName target = target(export.target());
        return inTurn(
                registry().named(export.name()),
                scope,
                rollup -> Arrays.<@Nullable Object>asList(
                        rollup.name(), target.toString(), exporter.export(rollup, target, scope)));
    }

    /** The target is found among the rollup's own, so that one whose source is gone can be dropped. */
    void dropExport(RollupCommand.DropExport drop, QueryScope scope) {
        inTurn(registry().named(drop.name()), scope, rollup -> {
            List<Name> path = drop.target();
            List<TableName> found = rollup.exports().stream()
                    .map(Export::target)
                    .filter(target -> fits(path.get(0), target.source())
                            && fits(path.get(path.size() - 1), target.table())
                            && (path.size() == 2 || (path.size() == 3 && fits(path.get(1), target.schema()))))
                    .toList();
            exporter.stop(rollup, found.size() == 1 ? found.get(0) : target(path), scope);
            return rollup;
        });
    }

    private BucketedQuery examine(RollupCommand.Create create, Caller caller, QueryScope scope) {
        BucketedQuery shape;
        try {
            shape = queries.examine(create.query(), caller, scope);
        } catch (MullionException failure) {
            String own = "(?is).*unknown table " + RollupDefinition.SOURCE + "\\."
                    + Pattern.quote(create.name().text()) + "(_live)?\\b.*";
            throw failure.detail().matches(own)
                    ? ErrorCode.UNSUPPORTED.error(
                            "a rollup cannot read itself: that is a cycle",
                            create.query().position())
                    : failure.at(create.query().position());
        }
        for (Scan scan : Scans.within(shape.plan())) {
            if (scan.table() instanceof LiveRollup live) {
                throw ErrorCode.UNSUPPORTED.error("a rollup reads rollups."
                        + live.definition().name() + ", not its live form; its own live form then reads that one");
            }
            if (scan.table().source().equals(Catalog.SYSTEM)) {
                throw ErrorCode.UNSUPPORTED.error("a rollup cannot read system tables, whose rows depend on who asks");
            }
        }
        Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String label : shape.labels()) {
            if (!labels.add(label)) {
                throw ErrorCode.DUPLICATE_NAME.error(
                        "two of the rollup's columns are named " + label + "; rename one with AS");
            }
        }
        return shape;
    }

    private void checkName(String name) {
        if (name.isEmpty()
                || name.length() > LONGEST_NAME
                || name.toLowerCase(Locale.ROOT).endsWith(LiveRollup.SUFFIX)) {
            throw ErrorCode.INVALID_ARGUMENT.error("a rollup's name has 1 to " + LONGEST_NAME
                    + " characters, and does not end in " + LiveRollup.SUFFIX);
        }
        if (registry().all().size() >= MOST_ROLLUPS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("there may be " + MOST_ROLLUPS + " rollups");
        }
    }

    /** If even this fails, the rollup stays, unloaded, for DROP to finish. */
    private void abandon(Rollup rollup, MullionException cause) {
        // A server that read the store during the load has scheduled its refresh.
        timetable.cancel(rollup);
        try {
            remove(registry().current(rollup.definition()), new QueryScope());
        } catch (MullionException failure) {
            cause.addSuppressed(failure);
        }
    }

    private Rollup remove(Rollup rollup, QueryScope scope) {
        if (!rollup.watched().isEmpty()) {
            new TriggerInstaller(queries).stop(rollup, rollup.options().withTriggers(false), scope);
        }
        rollup.exports().forEach(export -> exporter.stop(rollup, export.target(), scope));
        registry().remove(rollup);
        return rollup;
    }

    private List<Rollup> chosen(RollupCommand.Refresh refresh) {
        if (refresh.name().isEmpty()) {
            return registry().all();
        }
        Rollup named = registry().named(refresh.name().get());
        if (!refresh.cascade()) {
            return List.of(named);
        }
        Stream<Rollup> below = registry().withAllBelow(named).stream()
                .filter(rollup -> !rollup.id().equals(named.id()));
        return Stream.concat(below, registry().withAllAbove(named).stream()).toList();
    }

    private TableName target(List<Name> path) {
        List<Source> sources = queries.engine().catalog().configured();
        Source source = Each.first(path.get(0).matches(sources, Source::name), found -> path.size() > 1)
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error(
                        "an export goes to source.table, in a source that the config has"));
        return queries.engine().catalog().target(source, path);
    }

    private <T> T inTurn(Rollup rollup, QueryScope scope, Function<Rollup, T> work) {
        return registry()
                .activity(rollup)
                .inTurn(scope, () -> work.apply(registry().current(rollup.definition())));
    }

    private static boolean fits(Name name, String candidate) {
        return name.among(List.of(candidate)).isPresent();
    }

    private RollupRegistry registry() {
        return queries.registry();
    }
}
