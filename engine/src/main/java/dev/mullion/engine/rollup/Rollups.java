package dev.mullion.engine.rollup;

import dev.mullion.engine.parse.RollupCommand;
import dev.mullion.engine.report.SystemTable;
import dev.mullion.engine.rollup.refresh.Exporter;
import dev.mullion.engine.rollup.refresh.Queries;
import dev.mullion.engine.rollup.refresh.Refresher;
import dev.mullion.engine.rollup.state.Definition;
import dev.mullion.engine.rollup.state.Registry;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.User;

/** Adds rollups to an engine. */
public final class Rollups {
    private Rollups() {}

    /** Opens nothing yet. */
    public static void addTo(Engine engine) {
        Queries queries = new Queries(engine, new Registry(engine.store()));
        Exporter exporter = new Exporter(queries);
        Refresher refresher = new Refresher(queries, exporter);
        Timetable timetable = new Timetable(engine.scheduler(), queries.registry(), refresher);
        RollupSource source = new RollupSource(queries, User.OPERATOR);
        Overview overview = new Overview(queries, source);
        engine.addSource(source);
        engine.addSystemTable(new SystemTable(Definition.SOURCE, Overview.COLUMNS, overview::rows));
        engine.handle(
                RollupCommand.class,
                new RollupStatements(new Lifecycle(queries, refresher, exporter, timetable), overview));
        engine.addRule(new AnswerFromRollup(queries));
        exporter.claimTargets();
        timetable.load();
    }
}
