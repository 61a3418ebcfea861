package dev.mullion.connectors.jdbc.mysql;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Triggers.Site;
import dev.mullion.connectors.jdbc.write.Triggers.Soundness;
import dev.mullion.connectors.jdbc.write.WriteConnection;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Row-level triggers, which is all that MySQL and MariaDB have. They only append, so writers never wait on the log. */
final class MySqlTriggers implements Triggers {
    private static final List<String> EVENTS = List.of("INSERT", "UPDATE", "DELETE");

    @Override
    public List<String> install(WriteConnection loan, Site site, Optional<NativeColumn> time, long cellMicros) {
        String type = time.map(column -> loan.ask(
                                "SELECT COLUMN_TYPE FROM information_schema.COLUMNS"
                                        + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ?",
                                site.watch().schema(),
                                site.watch().table(),
                                column.name())
                        .get(0)
                        .get(0))
                .orElse("DATETIME");
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TABLE " + site.log() + " (id BIGINT AUTO_INCREMENT PRIMARY KEY, note BIGINT, moment " + type
                        + " NULL) ENGINE = InnoDB",
                site.insertPositionRow()));
        for (String event : EVENTS) {
            statements.add(
                    "CREATE TRIGGER " + site.dialect().tableName(site.watch().schema(), site.triggerName(event))
                            + " AFTER " + event + " ON " + site.table() + " FOR EACH ROW INSERT INTO " + site.log()
                            + Triggers.entry(site, time, event));
        }
        return statements;
    }

    @Override
    public List<String> remove(Site site) {
        return Each.concat(Each.map(EVENTS, site::dropTrigger), List.of("DROP TABLE IF EXISTS " + site.log()));
    }

    @Override
    public Soundness soundness(WriteConnection loan, Site site, Optional<NativeColumn> time) {
        List<List<String>> triggers = loan.ask(
                "SELECT CAST(CREATED AS CHAR) FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ?"
                        + " AND EVENT_OBJECT_TABLE = ? AND LOCATE(?, TRIGGER_NAME) = 1 ORDER BY TRIGGER_NAME",
                site.watch().schema(),
                site.watch().table(),
                site.triggerName(""));
        return triggers.size() == EVENTS.size()
                ? new Soundness(
                        triggers.toString(), Optional.of("MySQL's triggers miss TRUNCATE and foreign keys' cascades"))
                : Soundness.BROKEN;
    }

    /** A scan of the whole log, which the optimizer prefers for a small one, would wait for each open transaction. */
    @Override
    public String deleteFrom(Site site) {
        return "DELETE " + site.log() + " FROM " + site.log() + " FORCE INDEX (PRIMARY)";
    }
}
