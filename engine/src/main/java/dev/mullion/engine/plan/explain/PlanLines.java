package dev.mullion.engine.plan.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Draws a plan as lines of text. */
record PlanLines(Optional<Measurements> measured) {
    List<String> placed(PlanTree tree) {
        List<String> lines = new ArrayList<>();
        draw(tree, "", "", lines);
        measured.ifPresent(all -> lines.add("Total: " + measurement(all.total())));
        return lines;
    }

    /** A name or a literal may hold a line break, and a plan is a line a row. */
    static String oneLine(String text) {
        return text.replaceAll("\\R", " ");
    }

    private void draw(PlanTree tree, String branch, String indent, List<String> lines) {
        lines.add(oneLine(branch + tree.text().line() + (tree.endless() ? "  endless" : "  ~" + rows(tree.rows()))));
        List<String> remarks = new ArrayList<>();
        tree.kept().ifPresent(reason -> remarks.add("kept: " + reason.text()));
        tree.local().ifPresent(reason -> remarks.add("not on the cluster: " + reason));
        tree.remote().ifPresent(remote -> {
            remarks.add("sent: " + remote.fragment().text());
            tree.split()
                    .ifPresent(split -> remarks.add("split: up to " + split.most() + " connections read "
                            + split.basis() + ", on one snapshot"));
            measured.flatMap(all -> all.of(remote)).ifPresent(each -> remarks.add("actual: " + measurement(each)));
        });
        // The work on rows that were typed in is plain to see.
        if (!tree.inline() && !tree.runs().isEmpty()) {
            remarks.add("runs: " + String.join("; ", tree.runs()));
        }
        tree.charge().filter(_charge -> !tree.inline()).ifPresent(charge -> remarks.add("cost: " + charge.text()));
        tree.notes().forEach(note -> remarks.add("note: " + note));
        List<PlanTree> children = tree.children();
        remarks.forEach(remark -> lines.add(oneLine(indent + (children.isEmpty() ? "   " : "│  ") + remark)));
        for (int index = 0; index < children.size(); index++) {
            boolean last = index == children.size() - 1;
            draw(children.get(index), indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "), lines);
        }
    }

    private static String measurement(Measurements.Measurement measurement) {
        return rows(measurement.rows())
                + String.format(Locale.ROOT, " in %.1f ms", measurement.millis())
                + (measurement.parts() > 1 ? ", in " + measurement.parts() + " parts" : "");
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }
}
