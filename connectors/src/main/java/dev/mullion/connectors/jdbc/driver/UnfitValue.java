package dev.mullion.connectors.jdbc.driver;

import dev.mullion.plan.type.Values;

/** A value that does not fit its planned type. The stream knows whether that is a misfit, a NULL or an overflow. */
public final class UnfitValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String value;

    public UnfitValue(Object value) {
        super(null, null, false, false);
        this.value = Values.text(value);
    }

    public String value() {
        return value;
    }
}
