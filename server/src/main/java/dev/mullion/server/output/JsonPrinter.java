package dev.mullion.server.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An object a line, alone or in an array. The array of a result that failed is never closed, so it does not parse. */
final class JsonPrinter implements Printer {
    private final List<Heading> headings;
    private final List<String> keys;
    private final boolean array;
    private final Writer out;
    private boolean started;

    JsonPrinter(List<Heading> headings, boolean array, Writer out) {
        this.headings = headings;
        this.keys = Each.map(Heading.distinctLabels(headings), JsonPrinter::quoted);
        this.array = array;
        this.out = out;
    }

    @Override
    public void row(List<@Nullable String> values) throws IOException {
        StringJoiner object = new StringJoiner(",", "{", "}");
        for (int column = 0; column < keys.size(); column++) {
            object.add(keys.get(column) + ":" + value(values.get(column), headings.get(column)));
        }
        out.write(array ? (started ? ",\n" : "[\n") + object : object + "\n");
        started = true;
    }

    @Override
    public void end() throws IOException {
        if (array) {
            out.write(started ? "\n]\n" : "[]\n");
        }
        out.flush();
    }

    /** JSON has no NaN or infinity, so those are strings. */
    private static String value(@Nullable String text, Heading heading) {
        if (text == null) {
            return "null";
        }
        boolean bare = heading.isBoolean() || (heading.isNumber() && Character.isDigit(text.charAt(text.length() - 1)));
        return bare ? text : quoted(text);
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text, json);
        return json.append('"').toString();
    }
}
