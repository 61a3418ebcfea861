package dev.mullion.connectors.file.format;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a reader noticed of an input beside its records. Complete once the last has been read. */
public final class ReadFindings {
    /** DuckDB's readers have limits of their own, which records up to this size stay under. */
    static final int PORTABLE_RECORD_BYTES = 1 << 20;

    /** How the records are laid out. */
    public sealed interface Layout {
        /** One JSON object a line, or one JSON array. */
        record Json(boolean lines) implements Layout {}

        /** CSV. */
        record Delimited(char delimiter, boolean header, List<String> names) implements Layout {
            /** Headers that differ only in case, or in spaces for underscores, name the same column. */
            public static String key(String name) {
                return name.toLowerCase(Locale.ROOT).replace(' ', '_');
            }
        }

        /** An access log. */
        record Log() implements Layout {}
    }

    private final Set<String> warnings = new LinkedHashSet<>();
    private Layout layout = new Layout.Json(true);
    private @Nullable String obstacle;
    private @Nullable String doubt;
    private boolean compressed;

    public Layout layout() {
        return layout;
    }

    /** Why DuckDB's reader might not give the same records, as words that follow the input's name. */
    public Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    public boolean isCompressed() {
        return compressed;
    }

    /** Why it cannot be read without another option, as words that follow the input's name. */
    public Optional<String> doubt() {
        return Optional.ofNullable(doubt);
    }

    void doubt(String why) {
        if (doubt == null) {
            doubt = why;
        }
    }

    /** Each follows the input's name. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public void obstruct(String why) {
        if (obstacle == null) {
            obstacle = why;
        }
    }

    void setLayout(Layout found) {
        layout = found;
    }

    void markCompressed() {
        compressed = true;
    }

    public void warn(String warning) {
        warnings.add(warning);
    }
}
