package dev.mullion.server.shell;

import dev.mullion.server.output.Destination;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.Heading;
import dev.mullion.server.output.Printer;
import dev.mullion.server.output.TerminalText;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One statement's output, and a line of progress that gives way to it. Rows come from the statement's thread, and
 * progress from the one that waits for it.
 */
final class Screen extends Writer implements Destination {
    private final Format format;
    private final Writer rows;
    private final PrintWriter messages;
    private final AtomicLong count = new AtomicLong();

    // All guarded by this.
    private int progressWidth;
    private boolean midLine;
    private boolean closed;

    Screen(Format format, Writer rows, PrintWriter messages) {
        this.format = format;
        this.rows = rows;
        this.messages = messages;
    }

    @Override
    public Printer next(List<Heading> headings, boolean plan) {
        Printer printer = format.printer(headings, plan, false, this);
        return new Printer() {
            @Override
            public void row(List<@Nullable String> values) throws IOException {
                count.incrementAndGet();
                printer.row(values);
            }

            @Override
            public void catchUp() throws IOException {
                printer.catchUp();
            }

            @Override
            public void end() throws IOException {
                printer.end();
            }
        };
    }

    @Override
    public synchronized void warn(String warning) {
        if (!closed) {
            eraseProgress();
            messages.println(TerminalText.visibleLines("warning: " + warning));
        }
    }

    synchronized void showProgress(Duration elapsed, String state, int columns) throws IOException {
        if (midLine) {
            return;
        }
        rows.flush();
        String line = String.format(
                Locale.ROOT,
                "%.1f s%s, %s",
                elapsed.toMillis() / 1000.0,
                count.get() == 0 ? "" : String.format(Locale.ROOT, ", %,d rows", count.get()),
                state);
        line = line.substring(0, Math.min(line.length(), columns - 1));
        messages.print("\r" + line + " ".repeat(Math.max(0, progressWidth - line.length())));
        messages.flush();
        progressWidth = Math.max(progressWidth, line.length());
    }

    @Override
    public synchronized void write(char[] text, int offset, int length) throws IOException {
        if (closed || length == 0) {
            return;
        }
        eraseProgress();
        rows.write(text, offset, length);
        midLine = text[offset + length - 1] != '\n';
    }

    @Override
    public synchronized void flush() throws IOException {
        rows.flush();
    }

    /** Leaves the cursor at the start of an empty line, and drops whatever the statement still sends. */
    @Override
    public synchronized void close() throws IOException {
        if (midLine) {
            write("\n");
        }
        eraseProgress();
        closed = true;
        rows.flush();
    }

    private void eraseProgress() {
        if (progressWidth > 0) {
            // Two more for the ^C that the terminal may have echoed.
            messages.print("\r" + " ".repeat(progressWidth + 2) + "\r");
            messages.flush();
            progressWidth = 0;
        }
    }
}
