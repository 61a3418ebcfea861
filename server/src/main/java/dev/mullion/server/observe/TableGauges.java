package dev.mullion.server.observe;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Types;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes gauges of a system table whose first column is {@code name}: {@code mullion_<table>_<column>{name="..."}} for
 * each number, truth value, interval and time, for {@code state} and for whether there is an error. Other text stays out,
 * since each new value would be a new series.
 */
final class TableGauges {
    private static final Logger LOG = LoggerFactory.getLogger(TableGauges.class);

    private TableGauges() {}

    static void add(SystemTable table, User reader, MeterRegistry registry) {
        List<Column> columns = table.columns();
        // Sources have gauges of their own, which do not wait for one that is down.
        if (!columns.get(0).name().equals("name") || table.name().equals("sources")) {
            return;
        }
        try {
            for (List<@Nullable Object> row : table.rows().apply(reader)) {
                Tags name = Tags.of("name", String.valueOf(row.get(0)));
                for (int index = 1; index < columns.size(); index++) {
                    add(table.name(), columns.get(index), row.get(index), name, registry);
                }
            }
        } catch (MullionException unreadable) {
            LOG.debug("system.{} gives no metrics now", table.name(), unreadable);
        }
    }

    private static void add(String table, Column column, @Nullable Object value, Tags name, MeterRegistry registry) {
        record Reading(String suffix, Tags tags, double value) {}
        Reading reading;
        if (column.name().equals("error") || column.name().endsWith("_error")) {
            reading = new Reading("", name, value == null ? 0 : 1);
        } else if (value instanceof String state && column.name().equals("state")) {
            reading = new Reading("", name.and("state", state), 1);
        } else if (value instanceof Long micros && Types.isDuration(column.type())) {
            reading = new Reading("_seconds", name, micros / 1e6);
        } else if (value instanceof Number number) {
            reading = new Reading("", name, number.doubleValue());
        } else if (value instanceof Boolean truth) {
            reading = new Reading("", name, truth ? 1 : 0);
        } else if (value instanceof Instant instant) {
            reading = new Reading("_timestamp_seconds", name, seconds(instant));
        } else if (value instanceof LocalDateTime time) {
            reading = new Reading("_timestamp_seconds", name, seconds(time.toInstant(ZoneOffset.UTC)));
        } else {
            return;
        }
        Gauge.builder("mullion_" + table + "_" + column.name() + reading.suffix(), reading::value)
                .description("From system." + table + "." + column.name())
                .tags(reading.tags())
                .register(registry);
    }

    private static double seconds(Instant instant) {
        return instant.getEpochSecond() + instant.getNano() / 1e9;
    }
}
