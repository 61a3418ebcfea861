package dev.mullion.integration.benchmark;

import java.time.Duration;

/** The table's columns. Answers are checked against those of the first that has any. */
enum Contender {
    MULLION("Mullion"),
    ALWAYS("always"),
    NEVER("never"),
    AVATICA("Avatica"),
    TRINO("Trino"),
    FDW("FDW"),
    DIRECT("direct"),
    DUCKDB("DuckDB"),
    CALCITE("Calcite");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    String title() {
        return title;
    }

    boolean isMullion() {
        return compareTo(AVATICA) <= 0;
    }

    /** Whether it compiles code of its own as it runs, and so needs a long warm-up. The two settings share Mullion's server. */
    boolean warmsUp() {
        return this == MULLION || this == TRINO || this == CALCITE;
    }

    boolean runs(Workload workload) {
        return switch (this) {
            case MULLION, ALWAYS, NEVER, DUCKDB -> true;
            case AVATICA -> workload.is(Workload.Trait.CLIENT_BOUND);
            case TRINO -> !workload.is(Workload.Trait.MONGODB) || !workload.is(Workload.Trait.NEAR_LOCAL);
            case FDW, CALCITE -> !workload.is(Workload.Trait.MONGODB);
            case DIRECT -> workload.is(Workload.Trait.CLIENT_BOUND);
        };
    }

    /** The two that the targets compare get time to finish; the others only enough to show where they stand beside Mullion's time. */
    Duration cap(double mullionMillis) {
        return Duration.ofMillis(
                switch (this) {
                    case MULLION, TRINO -> 120_000;
                    case ALWAYS, NEVER, FDW -> 300 + (long) (1.5 * mullionMillis);
                    case AVATICA, DIRECT, DUCKDB, CALCITE -> 20_000;
                });
    }
}
