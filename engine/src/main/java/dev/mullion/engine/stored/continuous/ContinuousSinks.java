package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.local.LocalTables;
import dev.mullion.engine.value.Name;
import java.util.List;

/** The places that a continuous query can write to. */
record ContinuousSinks(Engine engine, LocalTables local) {
    /** The table that a name means, which need not exist. Fails unless its source may be written. */
    TableName resolve(List<Name> path) {
        Name table = path.get(path.size() - 1);
        if (path.size() == 1) {
            throw ErrorCode.UNKNOWN_TABLE.error(
                    "a sink needs its source: write local." + table + " or source." + table);
        }
        Source source = source(path.get(0));
        boolean ours = source.name().equals(Catalog.LOCAL);
        if (!ours) {
            Sink.of(source);
        }
        return engine.catalog().target(source, path);
    }

    /** The sink of a table whose rows are computed from the origins. */
    Sink of(TableName table, List<TableName> origins) {
        return table.source().equals(Catalog.LOCAL)
                ? local.sink(origins)
                : Sink.of(source(new Name(table.source(), true)));
    }

    private Source source(Name name) {
        return name.matches(engine.catalog().sources(), Source::name).stream()
                .findFirst()
                .orElseThrow(() -> unknown("source " + name));
    }

    private static MullionException unknown(String what) {
        return ErrorCode.UNKNOWN_TABLE.error("there is no " + what + " to write to");
    }
}
