package dev.mullion.engine.plan.place;

import dev.mullion.dialects.capability.Profile;
import dev.mullion.plan.Windowing;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;

/**
 * KEEP-FILTER-ABOVE-WINDOW. SQL filters before it computes windows, so in the window's own SELECT this filter would take
 * rows out of their neighbours' frames. It needs a derived table, which {@code filter_above_window: true} allows.
 */
final class KeepFilterAboveWindow extends KeepRule {
    KeepFilterAboveWindow() {
        super("KEEP-FILTER-ABOVE-WINDOW", KeptReason.Cause.OPTION);
    }

    @Override
    Optional<String> objection(RelNode operator, Supplier<Profile> source) {
        return operator instanceof Filter filter
                        && isWindowResult(filter.getInput())
                        && !source.get().filterAboveWindow()
                ? Optional.of(
                        "a filter above a pushed window stays in the engine; filter_above_window: true pushes it in a derived table")
                : Optional.empty();
    }

    private static boolean isWindowResult(RelNode node) {
        return node instanceof Windowing || (node instanceof Project project && isWindowResult(project.getInput()));
    }
}
