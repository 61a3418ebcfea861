package dev.mullion.engine.language.bind;

import dev.mullion.plan.Frame;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** A call with its window, whose keys are still expressions. */
record Window(Aggregate call, boolean ignoreNulls, List<RexNode> partition, List<SortTerm> order, Frame frame) {}
