package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Triggers.Site;
import dev.mullion.connectors.jdbc.write.Triggers.Soundness;
import dev.mullion.connectors.jdbc.write.WriteConnection;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Row-level triggers. REPLACE deletes rows without firing one, so two more note the rows that a write collides with. */
final class SqliteTriggers implements Triggers {
    private static final List<String> EVENTS = List.of("INSERT", "UPDATE", "DELETE");
    private static final List<String> COLLIDING = List.of("INSERT", "UPDATE");
    private static final String BEFORE = "before_";

    @Override
    public List<String> install(WriteConnection loan, Site site, Optional<NativeColumn> time, long cellMicros) {
        List<String> statements = new ArrayList<>(List.of(
                "CREATE TABLE " + site.log() + " (id INTEGER PRIMARY KEY, note INTEGER, moment)",
                site.insertPositionRow()));
        statements.addAll(triggers(loan, site, time));
        return statements;
    }

    @Override
    public List<String> remove(Site site) {
        Stream<String> events =
                Stream.concat(EVENTS.stream(), COLLIDING.stream().map(event -> BEFORE + event));
        return Stream.concat(events.map(site::dropTrigger), Stream.of("DROP TABLE IF EXISTS " + site.log()))
                .toList();
    }

    /** The triggers must be those that would be installed now, since a new unique index is a new way to collide. */
    @Override
    public Soundness soundness(WriteConnection loan, Site site, Optional<NativeColumn> time) {
        Set<String> found = loan
                .ask(
                        "SELECT sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ? AND instr(name, ?) = 1",
                        site.watch().table(),
                        site.triggerName(""))
                .stream()
                .map(row -> row.get(0))
                .collect(Collectors.toSet());
        if (!found.equals(Set.copyOf(triggers(loan, site, time)))) {
            return Soundness.BROKEN;
        }
        // A dropped table takes its triggers along, so only its columns can change unseen.
        return new Soundness(
                loan.ask("SELECT name FROM pragma_table_xinfo(?)", site.watch().table())
                        .toString(),
                Optional.empty());
    }

    private static List<String> triggers(WriteConnection loan, Site site, Optional<NativeColumn> time) {
        String table = site.dialect().quote(site.watch().table());
        List<String> triggers = new ArrayList<>();
        for (String event : EVENTS) {
            triggers.add("CREATE TRIGGER " + site.triggerName(event) + " AFTER " + event + " ON " + table
                    + " BEGIN INSERT INTO " + site.logName() + Triggers.entry(site, time, event) + "; END");
        }
        if (time.isPresent()) {
            String notes = collisions(loan, site, time.get()).stream()
                    .map(select -> "INSERT INTO " + site.logName() + " " + select + "; ")
                    .collect(Collectors.joining());
            COLLIDING.forEach(event -> triggers.add("CREATE TRIGGER " + site.triggerName(BEFORE + event) + " BEFORE "
                    + event + " ON " + table + " BEGIN " + notes + "END"));
        }
        return triggers;
    }

    /** For each unique key, the log's entries for the rows that have the new row's. */
    private static List<String> collisions(WriteConnection loan, Site site, NativeColumn time) {
        Dialect dialect = site.dialect();
        String table = site.watch().table();
        Map<String, List<List<String>>> keys = loan
                .ask(
                        "SELECT l.name, x.cid, x.name, x.coll FROM pragma_index_list(?) l, pragma_index_xinfo(l.name) x"
                                + " WHERE l.\"unique\" AND x.key ORDER BY l.name, x.seqno",
                        table)
                .stream()
                .collect(Collectors.groupingBy(row -> row.get(0), TreeMap::new, Collectors.toList()));
        String select =
                "(moment) SELECT r." + dialect.quote(time.name()) + " FROM " + dialect.quote(table) + " r WHERE ";
        List<String> selects = new ArrayList<>();
        if (!loan.ask("SELECT 1 FROM pragma_table_list(?) WHERE NOT wr", table).isEmpty()) {
            selects.add(select + "r._rowid_ = NEW._rowid_");
        }
        for (List<List<String>> key : keys.values()) {
            // The row that an index on an expression would replace cannot be looked up by name.
            boolean computed = key.stream().anyMatch(part -> Integer.parseInt(part.get(1)) < 0);
            selects.add(
                    computed
                            ? "(note) VALUES (" + UNTIMED + ")"
                            : key.stream()
                                    .map(part -> "r." + dialect.quote(part.get(2)) + " = NEW."
                                            + dialect.quote(part.get(2)) + " COLLATE " + dialect.quote(part.get(3)))
                                    .collect(Collectors.joining(" AND ", select, "")));
        }
        return selects;
    }
}
