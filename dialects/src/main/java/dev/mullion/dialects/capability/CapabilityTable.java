package dev.mullion.dialects.capability;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What one dialect computes exactly. A feature that it does not list stays in the engine. */
public final class CapabilityTable {
    private final Map<Feature, Support> rows;
    private final Support unlisted;

    private CapabilityTable(Map<Feature, Support> rows, String unlistedReason) {
        this.rows = Map.copyOf(rows);
        this.unlisted = Support.engine(unlistedReason);
    }

    public Support support(Feature feature) {
        return rows.getOrDefault(feature, unlisted);
    }

    /** Collects a table's rows; a later row for a feature replaces an earlier one. No kinds means all that apply, but for the rich ones, which take after text where that is exact. */
    public static final class Builder {
        private final Map<Feature, Support> rows = new HashMap<>();
        private Version oldest = Version.ANY;

        public Rows clauses(Clause... clauses) {
            return new Rows(List.of(clauses));
        }

        public Rows scalar(Scalar function, Kind... kinds) {
            return each(
                    kinds.length == 0 ? function.kinds().toArray(Kind[]::new) : kinds,
                    function.kinds(),
                    kind -> new Feature.OfScalar(function, kind));
        }

        public Rows scalars(Scalar... functions) {
            return all(functions, function -> scalar(function));
        }

        public Rows extreme(Form form, Kind... kinds) {
            return each(kinds, List.of(Kind.values()), kind -> new Feature.OfExtreme(form, kind));
        }

        /** GREATEST and LEAST. */
        public Rows extremes(Kind... kinds) {
            return all(new Form[] {Form.GREATEST, Form.LEAST}, form -> extreme(form, kinds));
        }

        /** The casts to one kind from others. */
        public Rows castTo(Kind to, Kind... from) {
            return casts(to, from, false);
        }

        public Rows tryCastTo(Kind to, Kind... from) {
            return casts(to, from, true);
        }

        public Rows equality(Kind... kinds) {
            return each(kinds, List.of(Kind.values()), Feature.OfEquality::new);
        }

        public Rows order(Kind... kinds) {
            return each(kinds, List.of(Kind.values()), Feature.OfOrder::new);
        }

        public Rows range(Kind... kinds) {
            return each(kinds, Feature.OfRange.KINDS, Feature.OfRange::new);
        }

        public Rows group(Aggregation function, Kind... kinds) {
            return each(kinds, function.kinds(), kind -> new Feature.OfGroup(function, kind));
        }

        public Rows window(Aggregation function, Kind... kinds) {
            return each(kinds, function.kinds(), kind -> new Feature.OfWindow(function, kind));
        }

        /** Over groups and over windows, with one spelling. */
        public Rows aggregate(Aggregation function, Kind... kinds) {
            List<Feature> both = new ArrayList<>(group(function, kinds).features);
            both.addAll(window(function, kinds).features);
            return new Rows(both);
        }

        public Rows groups(Aggregation... functions) {
            return all(functions, function -> group(function));
        }

        public Rows windows(Aggregation... functions) {
            return all(functions, function -> window(function));
        }

        public Rows aggregates(Aggregation... functions) {
            return all(functions, function -> aggregate(function));
        }

        /** The oldest server that is sent anything, for the rows that follow. */
        public void since(int major, int minor) {
            oldest = new Version(major, minor);
        }

        public CapabilityTable build() {
            return build("no exact form is known there");
        }

        public CapabilityTable build(String unlistedReason) {
            Aggregation.RANGE.kinds().forEach(this::deriveRange);
            Kind.RICH.stream().filter(kind -> speaksSql()).forEach(this::deriveFromText);
            windows(Aggregation.EWMA, Aggregation.EWMVAR)
                    .kept("each value depends on the one before, which a window cannot say");
            return new CapabilityTable(rows, unlistedReason);
        }

        /** RANGE is written with the dialect's own MAX, MIN and subtraction, so it is exact wherever those three are. */
        private void deriveRange(Kind kind) {
            List<Support> parts = Stream.of(
                            new Feature.OfWindow(Aggregation.MAX, kind),
                            new Feature.OfWindow(Aggregation.MIN, kind),
                            new Feature.OfScalar(Scalar.MINUS, kind))
                    .flatMap(part -> Optional.ofNullable(rows.get(part)).filter(Support::isPushed).stream())
                    .toList();
            if (parts.size() == 3) {
                Version since = Collections.max(Each.map(parts, Support::since));
                boolean recomputes = parts.stream().anyMatch(Support::recomputesFrames);
                rows.put(
                        new Feature.OfWindow(Aggregation.RANGE, kind),
                        new Support(Support.Level.EMULATED, "MAX minus MIN", since, Optional.empty(), recomputes));
            }
        }

        /** A rich value is held as text unless the dialect says otherwise, so what only passes it on, or compares it as its text does, is exact. */
        private void deriveFromText(Kind kind) {
            List<Function<Kind, Feature>> alike = new ArrayList<>();
            Stream.of(Aggregation.picks()).forEach(function -> alike.add(each -> new Feature.OfWindow(function, each)));
            alike.add(each -> new Feature.OfGroup(Aggregation.GROUPING, each));
            List<Aggregation> aggregates = new ArrayList<>(List.of(Aggregation.COUNT));
            if (kind.equalsAsCarried()) {
                alike.add(Feature.OfEquality::new);
            }
            if (kind.sortsAsCarried()) {
                alike.addAll(List.of(
                        Feature.OfOrder::new,
                        each -> new Feature.OfExtreme(Form.GREATEST, each),
                        each -> new Feature.OfExtreme(Form.LEAST, each)));
                aggregates.addAll(List.of(Aggregation.MIN, Aggregation.MAX));
            }
            aggregates.forEach(function -> alike.addAll(List.of(
                    each -> new Feature.OfGroup(function, each), each -> new Feature.OfWindow(function, each))));
            for (Function<Kind, Feature> feature : alike) {
                Optional.ofNullable(rows.get(feature.apply(Kind.TEXT)))
                        .ifPresent(support -> rows.putIfAbsent(feature.apply(kind), support));
            }
            Stream.of(
                            new Feature.OfCast(kind, Kind.TEXT, false),
                            new Feature.OfCast(kind, Kind.JSON, false),
                            new Feature.OfCast(Kind.TEXT, kind, false))
                    .filter(cast -> cast.exists() && cast.keepsText())
                    .filter(cast -> !rows.containsKey(cast))
                    .forEach(cast -> new Rows(List.of(cast)).since(0, 0).natively("{0}"));
        }

        private boolean speaksSql() {
            return rows.values().stream().anyMatch(support -> support.spelling().isPresent());
        }

        private <T> Rows all(T[] functions, Function<T, Rows> each) {
            return new Rows(Stream.of(functions)
                    .flatMap(function -> each.apply(function).features.stream())
                    .toList());
        }

        private Rows casts(Kind to, Kind[] from, boolean orNull) {
            List<Kind> possible = Stream.of(Kind.values())
                    .filter(kind -> new Feature.OfCast(kind, to, orNull).exists())
                    .toList();
            return each(from, possible, kind -> new Feature.OfCast(kind, to, orNull));
        }

        private Rows each(Kind[] given, List<Kind> possible, Function<Kind, Feature> feature) {
            List<Kind> kinds = given.length == 0 ? Each.filter(possible, kind -> !kind.isRich()) : List.of(given);
            if (!possible.containsAll(kinds)) {
                throw new IllegalArgumentException("no such feature among " + Each.map(kinds, feature));
            }
            return new Rows(Each.map(kinds, feature));
        }

        /** Some features that are about to get the same row. Templates are those of {@link FeatureCall#fill}. */
        public final class Rows {
            private final List<Feature> features;
            private Version since = oldest;
            private boolean recomputesFrames;
            private String exceptions = "";
            private UnaryOperator<Spelling> guard = UnaryOperator.identity();

            private Rows(List<Feature> features) {
                this.features = features;
            }

            /** Those of these kinds. */
            public Rows of(Kind... kinds) {
                return new Rows(Each.filter(
                        features,
                        feature -> feature instanceof Feature.OfFunction call
                                && List.of(kinds).contains(call.kind())));
            }

            public Rows since(int major, int minor) {
                since = new Version(major, minor);
                return this;
            }

            /** See {@link Support#recomputesFrames}. */
            public Rows recomputingFrames() {
                recomputesFrames = true;
                return this;
            }

            /** Names, for the report, the cases that the spelling refuses. */
            public Rows except(String cases) {
                exceptions = "except " + cases;
                return this;
            }

            /** Names some cases for the report, and refuses a call that is one of them for this reason. */
            public Rows except(String cases, Predicate<FeatureCall> among, String reason) {
                guard = spelling -> call -> {
                    Refusal.when(among.test(call), reason);
                    return spelling.write(call);
                };
                return except(cases);
            }

            /** For a shift between zones. */
            public Rows onlyInUtc(String reason) {
                return except("in a zone other than UTC", call -> !call.is(1, "UTC"), reason);
            }

            /** For a clause, or an equality or order whose key is the value itself. */
            public void natively() {
                put(Support.Level.NATIVE, "", Optional.empty());
            }

            public void natively(String template) {
                natively(call -> call.fill(template));
            }

            public void natively(Spelling spelling) {
                put(Support.Level.NATIVE, "", Optional.of(spelling));
            }

            /** For a source that is sent no SQL. */
            public void emulated(String how) {
                put(Support.Level.EMULATED, how, Optional.empty());
            }

            public void emulated(String how, String template) {
                emulated(how, call -> call.fill(template));
            }

            public void emulated(String how, Spelling spelling) {
                put(Support.Level.EMULATED, how, Optional.of(spelling));
            }

            /** The reason follows the dialect's and the feature's name: "it rounds half to even". */
            public void kept(String reason) {
                features.forEach(feature -> rows.put(feature, Support.engine(reason)));
            }

            private void put(Support.Level level, String how, Optional<Spelling> spelling) {
                String note = how.isEmpty() || exceptions.isEmpty() ? how + exceptions : how + "; " + exceptions;
                Support support = new Support(level, note, since, spelling.map(guard), recomputesFrames);
                features.forEach(feature -> rows.put(feature, support));
            }
        }
    }
}
