package dev.mullion.engine.language.function;

import com.google.common.base.Ascii;
import dev.mullion.engine.value.Name;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whose meaning a text has, where systems differ. Only binding asks; a plan is the same whoever's it was. */
public enum Compatibility {
    MULLION,
    POSTGRESQL,
    TRINO;

    /** What was stored before there was a choice has none, and is Mullion's. */
    public static Compatibility stored(@Nullable Compatibility chosen) {
        return chosen == null ? MULLION : chosen;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The name as it is declared and looked for. PostgreSQL folds the ASCII letters of an unquoted one. */
    public Name folded(Name name) {
        return this == POSTGRESQL && !name.quoted() ? new Name(Ascii.toLowerCase(name.text()), false) : name;
    }
}
