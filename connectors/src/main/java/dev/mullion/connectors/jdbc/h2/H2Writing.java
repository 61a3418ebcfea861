package dev.mullion.connectors.jdbc.h2;

import dev.mullion.connectors.jdbc.write.Writing;

/** Writes H2's tables. */
public final class H2Writing implements Writing {
    @Override
    public String commentQuery() {
        return "SELECT REMARKS FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    }

    @Override
    public boolean commitsDefinitions() {
        return true;
    }
}
