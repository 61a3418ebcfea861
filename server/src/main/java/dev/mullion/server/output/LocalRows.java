package dev.mullion.server.output;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a result that is computed in this process. */
public final class LocalRows {
    private LocalRows() {}

    /** Reads the rows to their end, and closes them. Those of a continuous query are passed on as they come. */
    public static void print(Result.Rows rows, boolean continuous, Destination results) throws IOException {
        try (BatchStream stream = rows.stream()) {
            List<Heading> headings =
                    Each.map(rows.columns(), column -> new Heading(column.label(), Types.name(column.type())));
            Printer printer = results.next(headings, rows.plan());
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    printer.row(texts(batch, row, rows));
                }
                if (continuous) {
                    printer.catchUp();
                }
                results.flush();
            }
            printer.end();
        }
    }

    private static List<@Nullable String> texts(Batch batch, int row, Result.Rows rows) {
        List<@Nullable String> texts = new ArrayList<>(batch.width());
        for (ResultColumn column : rows.columns()) {
            Object value = batch.get(row, texts.size());
            texts.add(value == null ? null : Values.text(value, column.type(), rows.zone()));
        }
        return texts;
    }
}
