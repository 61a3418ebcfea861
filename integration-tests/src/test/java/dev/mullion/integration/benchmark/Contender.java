package dev.mullion.integration.benchmark;

import java.time.Duration;

/** The table's columns. Answers are checked against those of the first that has any. */
enum Contender {
    MULLION("Mullion"),
    TRINO("Trino"),
    DIRECT("direct"),
    CALCITE("Calcite");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    /** The two that the targets compare get time to finish; the others only enough to show where they stand. */
    Duration cap(Workload workload) {
        return Duration.ofSeconds(
                switch (this) {
                    case MULLION, TRINO -> 120;
                    case DIRECT, CALCITE -> workload.is(Workload.Trait.TPCH) ? 10 : 20;
                });
    }
}
