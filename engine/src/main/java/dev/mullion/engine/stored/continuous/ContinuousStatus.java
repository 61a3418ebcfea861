package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the polls of a continuous query have found, for system.continuous_queries.
 *
 * @param mark empty until a server has read it from the sink
 * @param watermark the end of the last window that was written
 * @param awaited the open transactions for which closed windows are held
 * @param error why the last poll failed, if it did
 */
record ContinuousStatus(
        Optional<ProgressMark> mark,
        Optional<Instant> watermark,
        Optional<Instant> future,
        boolean behind,
        long polls,
        Duration lastPoll,
        Optional<String> awaited,
        Optional<MullionException> error) {
    static final ContinuousStatus WAITING = new ContinuousStatus(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            false,
            0,
            Duration.ZERO,
            Optional.empty(),
            Optional.empty());

    static final List<Column> COLUMNS = List.of(
            new Column("name", Types.TEXT, false),
            new Column("state", Types.TEXT, false),
            new Column("sink", Types.TEXT, false),
            new Column("watermark", Types.INSTANT, true),
            new Column("lag", Types.DURATION, true),
            new Column("rows", Types.BIGINT, true),
            new Column("late_rows", Types.BIGINT, true),
            new Column("future_row", Types.INSTANT, true),
            new Column("polls", Types.BIGINT, false),
            new Column("poll_ms", Types.decimal(18, 1), true),
            new Column("last_error", Types.TEXT, true),
            new Column("query", Types.TEXT, false),
            new Column("waiting_for", Types.TEXT, true));

    ContinuousStatus polled(
            ProgressMark now, WindowClosing closing, WindowedPlan plan, ZoneId zone, boolean waiting, Duration took) {
        return new ContinuousStatus(
                Optional.of(now),
                instant(plan.grid().endBefore(now.next()), plan.kind(), zone),
                instant(closing.future(), plan.kind(), zone),
                waiting,
                polls + 1,
                took,
                closing.awaited(),
                Optional.empty());
    }

    ContinuousStatus failed(MullionException failure) {
        return new ContinuousStatus(mark, watermark, future, behind, polls, lastPoll, awaited, Optional.of(failure));
    }

    List<@Nullable Object> row(StoredContinuousQuery standing) {
        return Arrays.<@Nullable Object>asList(
                standing.name(),
                standing.paused() ? "paused" : state(),
                standing.sink().toString(),
                watermark.orElse(null),
                watermark
                        .map(time -> Math.max(0, Ticks.of(Instant.now()) - Ticks.of(time)))
                        .orElse(null),
                mark.map(ProgressMark::rows).orElse(null),
                mark.map(ProgressMark::lateRows).orElse(null),
                future.orElse(null),
                polls,
                polls == 0 ? null : BigDecimal.valueOf(lastPoll.toNanos() / 100_000, 1),

                // Its position is one in the stored text, which the reader does not have before them.
                error.map(failure -> "[" + failure.code() + "] " + failure.detail())
                        .orElse(null),
                standing.query(),
                awaited.orElse(null));
    }

    private String state() {
        if (error.isPresent()) {
            return error.get().code() == ErrorCode.LATE_ROWS ? "stopped" : "retrying";
        }
        return mark.isEmpty() ? "waiting" : behind ? "catching_up" : awaited.isPresent() ? "holding" : "running";
    }

    private static Optional<Instant> instant(long tick, Kind kind, ZoneId zone) {
        if (!Ticks.isFinite(tick)) {
            return tick == Ticks.INFINITY ? Optional.of(Instant.MAX) : Optional.empty();
        }
        return Optional.of(
                kind == Kind.INSTANT
                        ? Ticks.instant(tick)
                        : Ticks.timestamp(tick).atZone(zone).toInstant());
    }
}
