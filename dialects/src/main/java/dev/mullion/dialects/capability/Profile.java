package dev.mullion.dialects.capability;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What one source can take: its dialect's table, narrowed by the server's version and the source's options.
 *
 * @param windows the {@code windows} option, when given
 * @param disabled feature ids, or their leading parts such as {@code window.avg}, each with the reason it is off
 */
public record Profile(
        SourceKind dialect,
        Version version,
        Optional<Boolean> windows,
        boolean filterAboveWindow,
        Map<String, String> disabled) {
    public Profile {
        disabled = Map.copyOf(disabled);
    }

    /** The newest server of a dialect, with no options. */
    public static Profile of(SourceKind dialect) {
        return new Profile(dialect, Version.LATEST, Optional.empty(), false, Map.of());
    }

    /** This profile with more features off. */
    public Profile disabling(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(more);
        all.putAll(disabled);
        return new Profile(dialect, version, windows, filterAboveWindow, all);
    }

    /** Whether a {@code disable} entry covers the feature. */
    public static boolean covers(String entry, Feature feature) {
        return feature.id().equals(entry) || feature.id().startsWith(entry + ".");
    }

    public Support support(Feature feature) {
        if (needsWindows(feature)) {
            Support windowing = support(Clause.WINDOWS);
            if (!windowing.isPushed()) {
                return windowing;
            }
        }
        Support listed = dialect.capabilities().support(feature);
        if (!listed.isPushed()) {
            return listed;
        }
        return whyOff(feature, listed)
                .map(reason -> new Support(Support.Level.ENGINE, reason, listed.since(), Optional.empty(), false))
                .orElse(listed);
    }

    /** The feature's row; throws {@link Refusal} when it stays in the engine. */
    public Support require(Feature feature) {
        Support support = support(feature);
        if (!support.isPushed()) {
            throw new Refusal(dialect.title() + " is not sent " + feature.title() + ": " + support.note());
        }
        return support;
    }

    private Optional<String> whyOff(Feature feature, Support listed) {
        if (version.compareTo(listed.since()) < 0) {
            return Optional.of("it needs version " + listed.since() + ", and the server is " + version);
        }
        if (feature == Clause.WINDOWS
                && !windows.orElse(dialect.windowsOffByDefault().isEmpty())) {
            return windows.isPresent() ? Optional.of("the source has windows: false") : dialect.windowsOffByDefault();
        }
        return disabled.entrySet().stream()
                .filter(entry -> covers(entry.getKey(), feature))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Whether the feature is sent only where windows are. */
    public static boolean needsWindows(Feature feature) {
        return feature instanceof Feature.OfWindow
                || feature instanceof Feature.OfRange
                || feature == Clause.GROUPS_FRAME
                || feature == Clause.FRAME_EXCLUSION
                || feature == Clause.UNUSUAL_FRAME
                || feature == Clause.DISTINCT_WINDOW
                || feature == Clause.COMPUTED_OFFSET
                || feature == Clause.COMPUTED_FRAME
                || feature == Clause.IGNORE_NULLS;
    }
}
