package dev.mullion.engine.run;

import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.scope.QueryScope;
import java.util.Optional;

/**
 * What the parts of one run share.
 *
 * @param scope cancelled when the run ends for any reason, which stops every fragment that is still open
 * @param analyzing whether to measure even where that costs time
 * @param spares present once the run has been admitted
 */
record Run(QueryScope scope, Measurements measurements, boolean analyzing, Optional<SpareConnections> spares) {
    Run(QueryScope scope, Measurements measurements, boolean analyzing) {
        this(scope, measurements, analyzing, Optional.empty());
    }

    Run within(QueryScope inner) {
        return new Run(inner, measurements, analyzing, spares);
    }

    Run admitted(SpareConnections granted) {
        return new Run(scope, measurements, analyzing, Optional.of(granted));
    }
}
