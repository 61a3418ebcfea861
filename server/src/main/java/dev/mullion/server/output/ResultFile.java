package dev.mullion.server.output;

import com.google.common.io.Closer;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.store.DraftFile;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Results on their way into a file, which takes the place of any that is there only at {@link #commit}. */
public final class ResultFile implements Destination, Closeable {
    private final Closer resources = Closer.create();
    private final Format format;
    private final boolean verbatim;
    private final Consumer<String> warnings;
    private final DraftFile draft;
    private final OutputStream bytes;
    private final Writer text;
    private boolean any;

    /** See {@link Format#printer} for {@code verbatim}. */
    public ResultFile(Path file, Format format, boolean verbatim, Consumer<String> warnings) throws IOException {
        this.format = format;
        this.verbatim = verbatim;
        this.warnings = warnings;
        draft = new DraftFile(file);
        resources.register((Closeable) draft::close);
        bytes = resources.register(Files.newOutputStream(draft.path()));
        text = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
    }

    @Override
    public Printer next(List<Heading> headings, boolean plan) throws IOException {
        if (any && format.isBinary()) {
            throw ErrorCode.CONFIG.error("a file of " + format + " holds one result, and the script gives more");
        }
        if (any && format.separatesResults()) {
            text.write('\n');
        }
        any = true;
        return switch (format) {
            case PARQUET -> resources.register(new ParquetPrinter(headings, draft.path(), new QueryScope()));
            case XLSX -> new SheetPrinter(headings, bytes);
            default -> format.printer(headings, plan, verbatim, text);
        };
    }

    /** Nobody reads it before it is whole. */
    @Override
    public void flush() {}

    @Override
    public void warn(String warning) {
        warnings.accept(warning);
    }

    public void commit() throws IOException {
        if (!any) {
            throw ErrorCode.INVALID_ARGUMENT.error("the script gave no rows to write, so the file was left as it is");
        }
        text.close();
        draft.commit();
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }
}
