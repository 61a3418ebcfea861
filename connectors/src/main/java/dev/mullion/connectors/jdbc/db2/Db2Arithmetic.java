package dev.mullion.connectors.jdbc.db2;

import dev.mullion.dialects.capability.Feature;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the database settings that change Db2's arithmetic. No session can override them, and they touch more features
 * than a probe's few values would show. They are told by their effects, which takes no privilege.
 */
final class Db2Arithmetic {
    /** The decimals of DECIMAL(5, 0) / DECIMAL(5, 0) by the default rule, 31 - p + s - s'. */
    private static final int QUOTIENT_SCALE = 26;

    private Db2Arithmetic() {}

    static Map<String, String> disabled(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (takesEmptyTextForNull(statement)) {
                return Feature.none("empty text is NULL there (varchar2_compat)");
            }
            if (!refusesDivisionByZero(statement)) {
                return arithmetic("an arithmetic error is only a warning there (dft_sqlmathwarn or number_compat)");
            }
            return quotientScale(statement) == QUOTIENT_SCALE
                    ? Map.of()
                    : arithmetic("its decimals do not follow the default rules (dec_arithmetic)");
        }
    }

    private static boolean takesEmptyTextForNull(Statement statement) throws SQLException {
        try (ResultSet rows = statement.executeQuery("SELECT 1 FROM SYSIBM.SYSDUMMY1 WHERE '' IS NULL")) {
            return rows.next();
        }
    }

    private static boolean refusesDivisionByZero(Statement statement) throws SQLException {
        try (ResultSet rows = statement.executeQuery("SELECT 1 / (COUNT(*) - 1) FROM SYSIBM.SYSDUMMY1")) {
            rows.next();
            return false;
        } catch (SQLException failure) {
            // Class 22 is an error in the data.
            if (String.valueOf(failure.getSQLState()).startsWith("22")) {
                return true;
            }
            throw failure;
        }
    }

    private static int quotientScale(Statement statement) throws SQLException {
        try (ResultSet rows = statement.executeQuery(
                "SELECT CAST(1 AS DECIMAL(5, 0)) / CAST(3 AS DECIMAL(5, 0)) FROM SYSIBM.SYSDUMMY1")) {
            return rows.getMetaData().getScale(1);
        }
    }

    private static Map<String, String> arithmetic(String reason) {
        return Stream.of("function", "cast", "aggregate.sum", "aggregate.avg", "window.sum", "window.avg")
                .collect(Collectors.toMap(feature -> feature, feature -> reason));
    }
}
