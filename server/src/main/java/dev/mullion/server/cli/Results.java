package dev.mullion.server.cli;

import dev.mullion.server.output.Destination;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.Heading;
import dev.mullion.server.output.Printer;
import java.io.IOException;
import java.util.List;

/** Where the results and warnings of a script's statements go. */
final class Results implements Destination {
    private final Format format;
    private final Terminal terminal;
    private final boolean verbatim;
    private boolean any;

    Results(Format format, boolean verbatim, Terminal terminal) {
        this.verbatim = verbatim;
        this.format = format;
        this.terminal = terminal;
    }

    @Override
    public Printer next(List<Heading> headings, boolean plan) throws IOException {
        if (any && format.separatesResults()) {
            terminal.out().write('\n');
        }
        any = true;
        return format.printer(headings, plan, verbatim, terminal.out());
    }

    @Override
    public void flush() throws IOException {
        terminal.out().flush();
    }

    @Override
    public void warn(String warning) {
        terminal.tell("warning: " + warning);
    }
}
