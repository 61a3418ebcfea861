package dev.mullion.connectors.jdbc.db2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** H2 stands in for a Db2 with other settings. A Db2 with the default ones has no stand-in. */
class Db2ArithmeticTest {
    private static final String DUMMY = "CREATE SCHEMA SYSIBM; CREATE TABLE SYSIBM.SYSDUMMY1 AS VALUES ";

    @Test
    void aDivisionThatRaisesNoErrorKeepsArithmeticInTheEngine() throws SQLException {
        Map<String, String> disabled = disabled(DUMMY + "1, 2");
        assertThat(disabled.get("aggregate.sum")).contains("dft_sqlmathwarn");
        assertThat(disabled.keySet())
                .allMatch(entry -> Feature.all().stream().anyMatch(feature -> Profile.covers(entry, feature)));
    }

    @Test
    void soDoesAQuotientOfAnotherScale() throws SQLException {
        assertThat(disabled(DUMMY + "1").get("window.avg")).contains("dec_arithmetic");
    }

    @Test
    void anotherFailureIsNotTakenForASetting() {
        assertThatThrownBy(() -> disabled("CREATE SCHEMA SYSIBM")).hasMessageContaining("SYSDUMMY1");
    }

    private static Map<String, String> disabled(String setup) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
                Statement statement = connection.createStatement()) {
            statement.execute(setup);
            return Db2Arithmetic.disabled(connection);
        }
    }
}
