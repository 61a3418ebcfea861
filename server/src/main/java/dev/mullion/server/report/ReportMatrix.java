package dev.mullion.server.report;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.admin.probe.Verdict;
import dev.mullion.engine.admin.report.Capabilities;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The report for people: a row for each function or clause, a column for each source, and numbered reasons. Kinds of
 * one function that read the same in every column share a row.
 */
record ReportMatrix(List<String> heading, List<List<String>> rows, List<String> legend, List<String> notes) {
    static ReportMatrix of(List<Capabilities> columns) {
        Map<String, Integer> notes = new LinkedHashMap<>();
        Map<String, List<Feature>> families = new LinkedHashMap<>();
        Feature.all()
                .forEach(feature -> families.computeIfAbsent(family(feature), key -> new ArrayList<>())
                        .add(feature));

        List<List<String>> rows = new ArrayList<>();
        families.forEach((family, features) -> {
            Map<List<String>, List<Feature>> alike = new LinkedHashMap<>();
            for (Feature feature : features) {
                List<String> cells = Each.map(columns, column -> cell(column, feature, notes));
                alike.computeIfAbsent(cells, key -> new ArrayList<>()).add(feature);
            }
            alike.forEach((cells, members) -> {
                List<String> row = new ArrayList<>(List.of(family, alike.size() == 1 ? "" : kinds(family, members)));
                row.addAll(cells);
                rows.add(row);
            });
        });
        List<String> heading = new ArrayList<>(List.of("feature", "of"));
        columns.forEach(column -> heading.add(column.name()));
        return new ReportMatrix(heading, rows, Each.map(columns, ReportMatrix::legend), List.copyOf(notes.keySet()));
    }

    /** The feature's id without its last kind. */
    private static String family(Feature feature) {
        return feature instanceof Clause
                ? feature.id()
                : feature.id().substring(0, feature.id().lastIndexOf('.'));
    }

    private static String kinds(String family, List<Feature> members) {
        return String.join(" ", Each.map(members, member -> member.id().substring(family.length() + 1)));
    }

    private static String cell(Capabilities column, Feature feature, Map<String, Integer> notes) {
        UnaryOperator<String> mark = note -> " [" + notes.computeIfAbsent(note, key -> notes.size() + 1) + "]";
        String reason = column.reason(feature);
        String cell = column.support(feature)
                + column.minimumVersion(feature)
                        .map(version -> " " + version + "+")
                        .orElse("")
                + (reason.isEmpty() ? "" : mark.apply(reason));
        return column.verdicts().containsKey(feature)
                ? cell + ", " + column.verification(feature).orElseThrow()
                        + column.detail(feature).map(mark).orElse("")
                : cell;
    }

    private static String legend(Capabilities column) {
        String legend = column.name() + ": " + column.product();
        if (column.verdicts().isEmpty()) {
            return column.profile().dialect().isVerified() ? legend : legend + ", " + Capabilities.UNVERIFIED;
        }
        Function<Verdict.Status, Long> count = status -> column.verdicts().values().stream()
                .filter(verdict -> verdict.status() == status)
                .count();
        return legend + ", " + count.apply(Verdict.Status.VERIFIED) + " verified, " + count.apply(Verdict.Status.FAILED)
                + " failed, " + count.apply(Verdict.Status.NOT_RUN) + " not run";
    }
}
