package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.language.parse.RollupCommand;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.stored.rollup.refresh.Exporter;
import dev.mullion.engine.stored.rollup.refresh.Refresher;
import dev.mullion.engine.stored.rollup.refresh.RollupQueries;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;

/** Adds rollups to an engine. */
public final class Rollups {
    private Rollups() {}

    /** Opens nothing yet. */
    public static void addTo(Engine engine) {
        RollupQueries queries = new RollupQueries(engine, new RollupRegistry(engine.store()));
        Exporter exporter = new Exporter(queries);
        Refresher refresher = new Refresher(queries, exporter);
        RefreshTimetable timetable = new RefreshTimetable(engine.scheduler(), queries.registry(), refresher);
        RollupSource source = new RollupSource(queries);
        RollupOverview overview = new RollupOverview(queries, source);
        engine.addSource(source);
        engine.addSystemTable(new SystemTable(RollupDefinition.SOURCE, RollupOverview.COLUMNS, overview::rows));
        engine.handle(
                RollupCommand.class,
                new RollupStatements(new RollupLifecycle(queries, refresher, exporter, timetable), overview));
        engine.addRule(new AnswerFromRollup(queries));
        exporter.claimTargets();
        timetable.load();
    }
}
