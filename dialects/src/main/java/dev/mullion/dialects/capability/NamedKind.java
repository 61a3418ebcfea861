package dev.mullion.dialects.capability;

import java.util.Locale;

/** A kind of source with its names and its table. */
public abstract class NamedKind implements SourceKind {
    private final String title;
    private final CapabilityTable capabilities;

    protected NamedKind(String title, CapabilityTable capabilities) {
        this.title = title;
        this.capabilities = capabilities;
    }

    @Override
    public final String name() {
        return title.toLowerCase(Locale.ROOT).replace(" ", "");
    }

    @Override
    public final String title() {
        return title;
    }

    @Override
    public final CapabilityTable capabilities() {
        return capabilities;
    }
}
