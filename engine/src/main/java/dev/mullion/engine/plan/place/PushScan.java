package dev.mullion.engine.plan.place;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Scan;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** PUSH-SCAN. Only its source can read a table, so a scan goes there whatever {@code pushdown} says. */
final class PushScan extends Rule<Scan> {
    PushScan() {
        super("PUSH-SCAN", Scan.class);
    }

    @Override
    protected Optional<RelNode> apply(Scan scan, RuleTrace trace) {
        Placing placing = (Placing) trace;
        SourceConvention source = placing.convention(scan.table().source());
        String table = source.getName() + "." + scan.table().name();
        Translation translation = source.translate(scan, placing.scope());
        if (translation instanceof Translation.Inexact inexact) {
            throw ErrorCode.UNSUPPORTED.error("cannot read " + table + ": " + inexact.reason());
        }
        trace.record(code(), () -> "asked for " + scan.indexes().size() + " of the columns of " + table);
        return Optional.of(new Remote(source, scan, ((Translation.Exact) translation).fragment()));
    }
}
