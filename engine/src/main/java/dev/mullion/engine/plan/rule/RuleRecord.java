package dev.mullion.engine.plan.rule;

/** The record that a named rule leaves each time it fires. */
public record RuleRecord(String code, String description) {}
