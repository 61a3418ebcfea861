package dev.mullion.plan;

import java.util.List;

/** An index of a table, as far as it is over plain columns. Like statistics, it guides choices and never an answer. */
public record TableIndex(List<String> columns, boolean unique) {}
