package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows for a page. Every value is text, since JavaScript's numbers and dates would lose digits. */
final class ResultGrid {
    private final List<ResultColumn> columns;
    private final ZoneId zone;
    private final ObjectNode json = JsonAnswers.object();
    private final ArrayNode rows = json.putArray("rows");
    private long characters;

    ResultGrid(List<ResultColumn> columns, ZoneId zone) {
        this.columns = columns;
        this.zone = zone;
        ArrayNode headings = json.putArray("columns");
        columns.forEach(
                column -> headings.addObject().put("name", column.label()).put("type", Types.name(column.type())));
    }

    void add(List<@Nullable Object> values) {
        ArrayNode row = rows.addArray();
        for (int index = 0; index < columns.size(); index++) {
            Object value = values.get(index);
            String text =
                    value == null ? null : Values.text(value, columns.get(index).type(), zone);
            characters += text == null ? 4 : text.length() + 4;
            row.add(text);
        }
    }

    int size() {
        return rows.size();
    }

    long characters() {
        return characters;
    }

    ObjectNode json() {
        return json;
    }
}
