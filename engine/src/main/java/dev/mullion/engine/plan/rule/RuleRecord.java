package dev.mullion.engine.plan.rule;

import java.util.function.Supplier;

/** What a rule leaves each time it fires. Its words are made only if EXPLAIN asks for them. */
public record RuleRecord(String code, Supplier<String> description) {}
