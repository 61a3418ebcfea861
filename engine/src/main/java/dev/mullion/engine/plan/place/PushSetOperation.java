package dev.mullion.engine.plan.place;

import org.apache.calcite.rel.core.SetOp;

/** PUSH-SET. The source has every input whole. All but UNION ALL also need its equality of whole rows to be ours. */
final class PushSetOperation extends PushRule<SetOp> {
    PushSetOperation() {
        super("PUSH-SET", SetOp.class);
    }
}
