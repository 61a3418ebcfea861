package dev.mullion.dialects.write;

/** A leaf of a plan whose rows the database has been given under some name, as the executor is given fragments. */
public interface NamedRelation {
    /** What stands for it in FROM. Its columns are named as {@link SqlWriter#columnName} says. */
    String relation();
}
