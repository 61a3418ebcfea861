package dev.mullion.engine.language.function;

import com.google.common.math.LongMath;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Moments;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/**
 * The windows of TUMBLE and HOP: one starts at every multiple of the slide since the epoch.
 *
 * @param monthly whether the slide and the size count months, and not microseconds
 * @param zone on whose wall clock the windows lie; UTC unless they are whole days or months of an instant
 */
public record TimeWindows(boolean monthly, long slide, long size, ZoneId zone) {
    private static final long MOST_MONTHS = 12_000;
    private static final long MOST_MICROS = 366_000 * Moments.DAY;
    private static final long MOST_OVERLAP = 10_000;

    /** Windows over a column of this kind. Each length is months, days and microseconds. */
    public static TimeWindows of(List<Long> slide, List<Long> size, String zone, Kind kind) {
        boolean monthly = size.get(0) > 0;
        TimeWindows windows = new TimeWindows(monthly, length(slide), length(size), ZoneOffset.UTC);
        if (monthly != (slide.get(0) > 0)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "a window's slide and size must both be of months and years, or both of weeks and less");
        }
        if (windows.overlap() > MOST_OVERLAP) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "a row may lie in " + MOST_OVERLAP + " windows, and this slide puts it in " + windows.overlap());
        }
        ZoneId given = ZoneConversions.named(zone).id().normalized();
        return kind == Kind.INSTANT && windows.followsCalendar()
                ? new TimeWindows(monthly, windows.slide, windows.size, given)
                : windows;
    }

    /** In how many windows a time may lie. */
    public long overlap() {
        return (size + slide - 1) / slide;
    }

    /** Whether every time lies in exactly one window. */
    public boolean tumbles() {
        return slide == size;
    }

    /** The distance from the start of a time's last window to that of the window so many before it. */
    public RexNode back(long windows) {
        return amount(-windows * slide);
    }

    /** The start of a time's last window, on the zone's wall clock if the windows follow that. */
    public RexNode last(RexNode time) {
        // Given in microseconds, a multiple of seven days counts from the epoch and not from a Monday.
        Operand width = monthly ? Operand.Interval.of((int) slide, 0, 0) : Operand.Interval.of(0, 0, slide);
        Operand value = Operand.of(followsCalendar() ? new ZoneConversions(zone).wallClock(time) : time);
        Functions functions = new Functions(ZoneOffset.UTC, Instant.EPOCH);
        return functions.value(functions.call("TIME_BUCKET", List.of(width, value)));
    }

    /** The start and the end of a window, from {@link #last} and {@link #back}, for a time of this kind. */
    public List<RexNode> edges(RexNode last, RexNode back, Kind kind) {
        RexNode start = shifted(last, back);
        return Stream.of(start, shifted(start, amount(size)))
                .map(edge -> Nodes.kind(edge) == kind ? edge : new ZoneConversions(zone).startOfDay(edge))
                .toList();
    }

    private boolean followsCalendar() {
        return monthly || (slide % Moments.DAY == 0 && size % Moments.DAY == 0);
    }

    private RexNode amount(long length) {
        return monthly ? Constant.of((int) length) : Constant.of(length);
    }

    private RexNode shifted(RexNode time, RexNode amount) {
        return Nodes.is(amount, 0) ? time : Nodes.like(monthly ? Scalar.ADD_MONTHS : Scalar.ADD_MICROS, time, amount);
    }

    private static long length(List<Long> parts) {
        long months = parts.get(0);
        long micros = LongMath.saturatedAdd(LongMath.saturatedMultiply(parts.get(1), Moments.DAY), parts.get(2));
        if (parts.stream().anyMatch(part -> part < 0) || (months > 0) == (micros > 0)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "a window needs a positive length, either of months and years or of weeks and less");
        }
        if (months > MOST_MONTHS || micros > MOST_MICROS) {
            throw ErrorCode.INVALID_ARGUMENT.error("a window is at most 1000 years long");
        }
        return Math.max(months, micros);
    }
}
