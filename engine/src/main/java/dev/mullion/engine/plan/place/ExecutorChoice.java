package dev.mullion.engine.plan.place;

/** The {@code executor} setting: where the operators run that no source took. */
public enum ExecutorChoice {
    /** On the cluster, if there is one and they read many rows. */
    AUTO,
    LOCAL,
    /** On the cluster, whatever they read, if it computes them exactly. */
    CLUSTER
}
