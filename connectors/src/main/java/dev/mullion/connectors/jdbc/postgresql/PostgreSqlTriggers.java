package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Triggers.Site;
import dev.mullion.connectors.jdbc.write.Triggers.Soundness;
import dev.mullion.connectors.jdbc.write.WriteConnection;
import dev.mullion.dialects.capability.NativeColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Statement-level triggers with transition tables, so that a COPY of any size adds a few entries for each bucket. */
final class PostgreSqlTriggers implements Triggers {
    private static final double MICROS_PER_SECOND = 1e6;

    private static final Map<String, String> EVENTS = Map.of(
            "INSERT", "REFERENCING NEW TABLE AS new_rows",
            "UPDATE", "REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows",
            "DELETE", "REFERENCING OLD TABLE AS old_rows",
            "TRUNCATE", "");

    /** A catalog row's xmin changes when it does, which tells of a trigger that was off or a column that was rewritten. */
    private static final String SOUNDNESS = """
            SELECT (SELECT count(*) FROM pg_trigger t
                    WHERE t.tgrelid = c.oid AND t.tgenabled = 'A' AND position(? IN t.tgname::text) = 1),
              (SELECT string_agg(t.xmin::text, ',' ORDER BY t.tgname) FROM pg_trigger t
               WHERE t.tgrelid = c.oid AND position(? IN t.tgname::text) = 1)
              || (SELECT string_agg(',' || a.xmin::text, '' ORDER BY a.attnum) FROM pg_attribute a
                  WHERE a.attrelid = c.oid AND a.attnum > 0),
              CASE WHEN c.relkind = 'p' OR EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)
                     THEN 'a trigger on a partitioned or inherited table misses writes to, TRUNCATE of and DROP of a partition'
                   WHEN EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
                     THEN 'a trigger on a partition misses writes through its parent'
                   WHEN EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid)
                     THEN 'logical replication fires no statement triggers'
                   WHEN c.relrowsecurity THEN 'its row security can change what is read with no write'
                   WHEN c.relpersistence <> 'p' THEN 'a crash empties an unlogged table with no trigger' END
            FROM pg_class c WHERE c.oid = to_regclass(?) AND to_regclass(?) IS NOT NULL""";

    @Override
    public List<String> install(WriteConnection loan, Site site, Optional<NativeColumn> time, long cellMicros) {
        String type =
                time.map(column -> site.dialect().quote(column.typeName())).orElse("timestamp");
        String body = "BEGIN IF TG_OP = 'TRUNCATE'"
                + time.map(PostgreSqlTriggers::orAltered).orElse("")
                + " THEN INSERT INTO " + site.log() + " (note) VALUES (CASE TG_OP WHEN 'TRUNCATE' THEN " + TRUNCATED
                + " ELSE " + UNTIMED + " END); RETURN NULL; END IF;"
                + " IF TG_OP <> 'INSERT' THEN " + note(site, time, cellMicros, "old_rows") + "; END IF;"
                + " IF TG_OP <> 'DELETE' THEN " + note(site, time, cellMicros, "new_rows") + "; END IF;"
                + " RETURN NULL; END";
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TABLE " + site.log() + " (id bigserial PRIMARY KEY, note bigint, moment " + type + ")",
                site.insertPositionRow(),
                // As its owner, so that the table's writers need no grant on the log.
                "CREATE FUNCTION " + site.log() + "() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER"
                        + " SET search_path = pg_catalog, pg_temp AS " + text(body),
                "REVOKE ALL ON FUNCTION " + site.log() + "() FROM PUBLIC"));
        EVENTS.forEach((event, referencing) -> {
            statements.add("CREATE TRIGGER " + site.triggerName(event) + " AFTER " + event + " ON " + site.table() + " "
                    + referencing + " FOR EACH STATEMENT EXECUTE PROCEDURE " + site.log() + "()");
            // Loaders turn ordinary triggers off with session_replication_role.
            statements.add("ALTER TABLE ONLY " + site.table() + " ENABLE ALWAYS TRIGGER " + site.triggerName(event));
        });
        return statements;
    }

    @Override
    public List<String> remove(Site site) {
        return List.of("DROP FUNCTION IF EXISTS " + site.log() + "() CASCADE", "DROP TABLE IF EXISTS " + site.log());
    }

    @Override
    public Soundness soundness(WriteConnection loan, Site site, Optional<NativeColumn> time) {
        String prefix = site.triggerName("");
        return loan.ask(SOUNDNESS, prefix, prefix, site.table(), site.log()).stream()
                .filter(row -> Integer.parseInt(row.get(0)) == EVENTS.size())
                .map(row -> new Soundness(
                        row.get(1) + row.get(2), Optional.of(row.get(2)).filter(gap -> !gap.isEmpty())))
                .findFirst()
                .orElse(Soundness.BROKEN);
    }

    /** Renaming, dropping or retyping the column must not make the table's writers fail. */
    private static String orAltered(NativeColumn time) {
        return " OR NOT EXISTS (SELECT FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid"
                + " WHERE a.attrelid = TG_RELID AND a.attname = " + text(time.name()) + " AND to_regtype("
                + text(time.typeName()) + ") IN (t.oid, t.typbasetype))";
    }

    private static String note(Site site, Optional<NativeColumn> time, long cellMicros, String rows) {
        if (time.isEmpty()) {
            return "INSERT INTO " + site.log() + " (note) SELECT " + UNTIMED + " FROM " + rows + " LIMIT 1";
        }
        String column = "r." + site.dialect().quote(time.get().name());
        String start = "INSERT INTO " + site.log() + " (moment) SELECT DISTINCT ";
        if (cellMicros < MICROS_PER_SECOND
                || !Set.of("date", "timestamp", "timestamptz")
                        .contains(time.get().typeName())) {
            return start + column + " FROM " + rows + " r";
        }
        // Half a cell, since the division is not exact.
        return start + "unnest(ARRAY[min(" + column + "), max(" + column + ")]) FROM " + rows
                + " r GROUP BY floor(date_part('epoch', " + column + ") / " + cellMicros / MICROS_PER_SECOND / 2
                + "::float8)";
    }

    private static String text(String value) {
        return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
