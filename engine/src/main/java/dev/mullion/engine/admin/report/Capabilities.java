package dev.mullion.engine.admin.report;

import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Support;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.admin.probe.Verdict;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One column of the capability report.
 *
 * @param source the source it is about; absent when it is about a dialect's newest version
 * @param product the server's name and version, or the dialect's title
 * @param verdicts what a probe of the source found; empty when none ran
 */
public record Capabilities(Optional<String> source, String product, Profile profile, Map<Feature, Verdict> verdicts) {
    public static final String UNVERIFIED = "not verified on a live server";

    /** The names of an entry's fields, in {@code system.capabilities} and in JSON. */
    public static final List<String> FIELDS = List.of(
            "source",
            "dialect",
            "feature",
            "description",
            "support",
            "reason",
            "min_version",
            "verification",
            "detail");

    public static List<Capabilities> ofEveryDialect() {
        return Each.map(
                Dialects.reported(),
                dialect -> new Capabilities(Optional.empty(), dialect.title(), Profile.of(dialect), Map.of()));
    }

    /**
     * Connects to the source if it has not yet.
     *
     * @param setting the value of {@code pushdown} with which the reader's sessions start
     */
    public static Capabilities of(Source source, Pushdown setting, Map<Feature, Verdict> verdicts) {
        return of(source, source.describe(), setting, verdicts);
    }

    public static Capabilities of(
            Source source, SourceDescription description, Pushdown setting, Map<Feature, Verdict> verdicts) {
        Pushdown own = source.convention().pushdown();
        Profile profile = description.profile();
        if (own.under(setting) == Pushdown.NEVER) {
            String why = own == Pushdown.NEVER ? "the source has pushdown: never" : "the setting pushdown is 'never'";
            profile = profile.disabling(Feature.all().stream().collect(Collectors.toMap(Feature::id, _feature -> why)));
        }
        return new Capabilities(Optional.of(source.name()), description.product(), profile, verdicts);
    }

    public String name() {
        return source.orElse(profile.dialect().name());
    }

    /** "native", "emulated" or "engine". */
    public String support(Feature feature) {
        return profile.support(feature).level().name().toLowerCase(Locale.ROOT);
    }

    /** How it is emulated, why it stays, or which of its cases do; may be empty. */
    public String reason(Feature feature) {
        Support support = profile.support(feature);
        return support.recomputesFrames()
                ? (support.note().isEmpty() ? "" : support.note() + "; ")
                        + "a sliding frame of over 100 rows stays in the engine, since each is recomputed"
                : support.note();
    }

    public Optional<Version> minimumVersion(Feature feature) {
        CapabilityTable table = profile.dialect().capabilities();
        Version own = table.support(feature).since();
        Version windows =
                Profile.needsWindows(feature) ? table.support(Clause.WINDOWS).since() : Version.ANY;
        Version needed = own.compareTo(windows) >= 0 ? own : windows;
        return needed.equals(Version.ANY) || !table.support(feature).isPushed()
                ? Optional.empty()
                : Optional.of(needed);
    }

    /** "verified", "failed", "not run" or {@link #UNVERIFIED}; absent where nothing is claimed. */
    public Optional<String> verification(Feature feature) {
        Verdict verdict = verdicts.get(feature);
        if (verdict != null) {
            return Optional.of(verdict.status().name().toLowerCase(Locale.ROOT).replace('_', ' '));
        }
        return profile.support(feature).isPushed()
                ? Optional.of(profile.dialect().isVerified() ? "not run" : UNVERIFIED)
                : Optional.empty();
    }

    /** Why a probe failed, with the setting that turns the feature off, or why it could not run. */
    public Optional<String> detail(Feature feature) {
        return Optional.ofNullable(verdicts.get(feature))
                .filter(verdict -> !verdict.detail().isEmpty())
                .map(verdict -> verdict.status() == Verdict.Status.FAILED
                        ? verdict.detail() + "; disable: [" + feature.id() + "] on source " + name() + " turns it off"
                        : verdict.detail());
    }

    public List<Feature> failures() {
        return verdicts.entrySet().stream()
                .filter(entry -> entry.getValue().status() == Verdict.Status.FAILED)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** An entry for each feature, with the values of {@link #FIELDS}. */
    public List<List<@Nullable Object>> entries() {
        List<List<@Nullable Object>> entries = new ArrayList<>();
        for (Feature feature : Feature.all()) {
            String reason = reason(feature);
            entries.add(Arrays.<@Nullable Object>asList(
                    source.orElse(null),
                    profile.dialect().name(),
                    feature.id(),
                    feature.title(),
                    support(feature),
                    reason.isEmpty() ? null : reason,
                    minimumVersion(feature).map(Version::toString).orElse(null),
                    verification(feature).orElse(null),
                    detail(feature).orElse(null)));
        }
        return entries;
    }
}
