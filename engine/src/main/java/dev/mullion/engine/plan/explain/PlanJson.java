package dev.mullion.engine.plan.explain;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.plan.rule.RuleRecord;
import dev.mullion.engine.source.Remote;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes a plan as the one value of EXPLAIN (FORMAT JSON). */
record PlanJson(Optional<Measurements> measured) {
    String write(PlanTree tree, List<RuleRecord> records, List<String> remarks, Optional<Explanation.Cached> cached) {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        operator(tree, root.putObject("plan"));
        ArrayNode remote = root.putArray("remote");
        ArrayNode kept = root.putArray("kept");
        tree.all().forEach(operator -> {
            operator.remote()
                    .ifPresent(each -> remote(
                            each, operator, (each.isOnCluster() ? root.withArray("cluster") : remote).addObject()));
            operator.local()
                    .ifPresent(reason -> root.withArray("local")
                            .addObject()
                            .put("operator", operator.text().name())
                            .put("reason", reason)
                            .put("detail", operator.text().line()));
            operator.kept()
                    .ifPresent(reason -> kept.addObject()
                            .put("operator", operator.text().name())
                            .put("source", reason.source().orElse(null))
                            .put("cause", reason.cause().name().toLowerCase(Locale.ROOT))
                            .put("reason", reason.text())
                            .put("detail", operator.text().line()));
        });
        ArrayNode rules = root.putArray("rules");
        records.stream().map(RuleRecord::code).distinct().forEach(rules::add);
        if (!remarks.isEmpty()) {
            remarks.forEach(root.putArray("remarks")::add);
        }
        cached.ifPresent(
                found -> root.putObject("cached").put("lifted", found.lifted()).put("placed", found.placed()));
        measured.ifPresent(all -> measurement(all.total(), root));
        return root.toString();
    }

    private void operator(PlanTree tree, ObjectNode node) {
        node.put("operator", tree.text().name())
                .put("detail", tree.text().line())
                .put("estimated_rows", tree.rows());
        tree.remote().ifPresent(each -> remote(each, tree, node));
        tree.kept().ifPresent(reason -> node.put("reason", reason.text()));
        if (tree.endless()) {
            node.put("endless", true).putNull("estimated_rows");
        }
        tree.charge()
                .ifPresent(charge -> node.put("cost", charge.cost().text())
                        .put(
                                "estimated_work",
                                Double.isFinite(charge.steps()) ? Long.valueOf(Math.round(charge.steps())) : null));
        if (!tree.runs().isEmpty()) {
            node.put("runs", String.join("; ", tree.runs()));
        }
        if (!tree.notes().isEmpty()) {
            tree.notes().forEach(node.putArray("notes")::add);
        }
        ArrayNode children = node.putArray("children");
        tree.children().forEach(child -> operator(child, children.addObject()));
    }

    private void remote(Remote remote, PlanTree tree, ObjectNode node) {
        if (!remote.isOnCluster()) {
            node.put("source", remote.source());
        }
        node.put("text", remote.fragment().text());
        tree.split()
                .ifPresent(split ->
                        node.putObject("split").put("connections", split.most()).put("by", split.basis()));
        measured.flatMap(all -> all.of(remote)).ifPresent(each -> measurement(each, node));
    }

    private static void measurement(Measurements.Measurement measurement, ObjectNode node) {
        node.put("rows", measurement.rows()).put("millis", Math.round(measurement.millis() * 10) / 10.0);
        if (measurement.parts() > 1) {
            node.put("parts", measurement.parts());
        }
    }
}
