package dev.mullion.engine.plan.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The records that rules leave as one statement is planned. Used by one thread. */
public class RuleTrace {
    private final List<RuleRecord> records = new ArrayList<>();
    private final Set<String> remarks = new LinkedHashSet<>();

    public final void record(String code, Supplier<String> description) {
        records.add(new RuleRecord(code, description));
    }

    /** Adds a line to every form of EXPLAIN, such as why a rule that the user expects did not fire. */
    public final void remark(String remark) {
        remarks.add(remark);
    }

    /** What fired, in order. */
    public final List<RuleRecord> records() {
        return Collections.unmodifiableList(records);
    }

    public final List<String> remarks() {
        return List.copyOf(remarks);
    }
}
