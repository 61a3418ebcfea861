package dev.mullion.server.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.html.HtmlEscapers;
import dev.mullion.engine.admin.report.Capabilities;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The forms of the capability report. */
public enum ReportFormat {
    TABLE,
    MARKDOWN,
    JSON,
    HTML;

    private static final String KEY =
            "native: the source's own form is exact. emulated: it is sent something else that is."
                    + " Either may still be kept for its cost, as EXPLAIN tells."
                    + " engine: the work stays in Mullion. 8.0+ is the least server version, and [1] a reason below.";

    public String print(List<Capabilities> columns) {
        return switch (this) {
            case TABLE -> table(ReportMatrix.of(columns));
            case MARKDOWN -> markdown(ReportMatrix.of(columns));
            case JSON -> json(columns);
            case HTML -> html(ReportMatrix.of(columns));
        };
    }

    private static String table(ReportMatrix matrix) {
        List<List<String>> all = Each.concat(List.of(matrix.heading()), matrix.rows());
        int[] widths = IntStream.range(0, matrix.heading().size())
                .map(column -> all.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        List<String> lines = new ArrayList<>(matrix.legend());
        lines.addAll(List.of("", KEY, ""));
        for (List<String> row : all) {
            lines.add(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(Collectors.joining("  "))
                    .stripTrailing());
        }
        lines.add("");
        IntStream.range(0, matrix.notes().size())
                .forEach(index ->
                        lines.add("[" + (index + 1) + "] " + matrix.notes().get(index)));
        return String.join("\n", lines);
    }

    private static String markdown(ReportMatrix matrix) {
        UnaryOperator<String> text =
                plain -> plain.replaceAll("[\\\\`*<>|&]|\\](?=\\()", "\\\\$0").replaceAll("\\R", " ");
        Function<List<String>, String> row =
                cells -> cells.stream().map(text).collect(Collectors.joining(" | ", "| ", " |"));
        List<String> lines = new ArrayList<>(
                List.of("# Capabilities", "", "Printed by `mullion capabilities --format markdown`.", ""));
        matrix.legend().forEach(line -> lines.add("- " + text.apply(line)));
        lines.addAll(List.of(
                "",
                KEY,
                "",
                row.apply(matrix.heading()),
                "|---".repeat(matrix.heading().size()) + "|"));
        matrix.rows().stream().map(row).forEach(lines::add);
        lines.addAll(List.of("", "## Reasons", ""));
        IntStream.range(0, matrix.notes().size())
                .forEach(index ->
                        lines.add((index + 1) + ". " + text.apply(matrix.notes().get(index))));
        return String.join("\n", lines);
    }

    private static String html(ReportMatrix matrix) {
        BiFunction<String, List<String>, String> each = (tag, texts) -> texts.stream()
                .map(text -> "<" + tag + ">" + HtmlEscapers.htmlEscaper().escape(text) + "</" + tag + ">")
                .collect(Collectors.joining());
        String rows = String.join("", Each.map(matrix.rows(), row -> "<tr>" + each.apply("td", row) + "</tr>\n"));
        return """
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8"><title>Mullion capabilities</title>
                <style>body{font:14px sans-serif;margin:2em}table{border-collapse:collapse}
                td,th{border:1px solid #ccc;padding:2px 8px;text-align:left}th{position:sticky;top:0;background:#eee}</style>
                </head><body><h1>Capabilities</h1><ul>%s</ul>%s
                <table><tr>%s</tr>
                %s</table><h2>Reasons</h2><ol>%s</ol></body></html>""".formatted(
                        each.apply("li", matrix.legend()),
                        each.apply("p", List.of(KEY)),
                        each.apply("th", matrix.heading()),
                        rows,
                        each.apply("li", matrix.notes()));
    }

    private static String json(List<Capabilities> columns) {
        StringJoiner lines = new StringJoiner(",\n", "[\n", "\n]");
        for (Capabilities column : columns) {
            for (List<@Nullable Object> entry : column.entries()) {
                ObjectNode object = JsonNodeFactory.instance.objectNode();
                for (int field = 0; field < entry.size(); field++) {
                    object.put(Capabilities.FIELDS.get(field), (String) entry.get(field));
                }
                lines.add(object.toString());
            }
        }
        return lines.toString();
    }

    /** As it is typed, for help and completion. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
