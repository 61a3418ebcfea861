package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Frame;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;

/** Binds what follows OVER. */
record WindowBinder(ExpressionBinder binder) {

    /** Checks the WINDOW clause, also the windows that no call uses. */
    void checkDeclared() {
        List<SqlWindow> declared = binder.place().windows();
        Set<String> names = new HashSet<>();
        for (SqlWindow window : declared) {
            if (!names.add(nameOf(window))) {
                throw BindErrors.at(window, ErrorCode.DUPLICATE_NAME, "two windows are named " + nameOf(window));
            }
            Clauses clauses = clauses(window, declared.subList(0, names.size() - 1));
            clauses.partition().forEach(binder::value);
            clauses.order().forEach(binder::sortTerm);
        }
    }

    /** The call over a window that is named or written out. */
    Window bind(Aggregate call, SqlNode over) {
        List<SqlWindow> declared = binder.place().windows();
        Clauses clauses =
                over instanceof SqlIdentifier name ? named(name, declared) : clauses((SqlWindow) over, declared);
        List<RexNode> partition = Each.map(clauses.partition(), binder::value);
        List<SortTerm> order = Each.map(clauses.order(), binder::sortTerm);
        Aggregation function = call.function();
        boolean ignoresFrame = function.use() == Aggregation.Use.PARTITION;

        FrameBinder.Framed framed = clauses.frame()
                .map(frame -> BindErrors.placed(frame, () -> new FrameBinder(binder).bind(frame, order)))
                .orElseGet(() -> new FrameBinder.Framed(
                        order.isEmpty() ? Frame.PARTITION : Frame.THROUGH_PEERS, order, List.of()));
        if (function.isExponential()) {
            return new Window(call, partition, order, exponential(function, order, framed.frame()));
        }
        if (function == Aggregation.NTH_VALUE
                && Constant.is(call.arguments().get(1))
                && Constant.value(call.arguments().get(1)) instanceof Integer position
                && position < 0) {
            return new Window(
                    new Aggregate(function, call.value(), Constant.of(-position)),
                    false,
                    partition,
                    Each.map(framed.order(), SortTerm::reversed),
                    framed.frame().mirrored(),
                    framed.offsets());
        }
        return ignoresFrame
                ? new Window(call, partition, order, Frame.PARTITION)
                : new Window(call, false, partition, framed.order(), framed.frame(), framed.offsets());
    }

    /** The weights follow the rows one by one, so even the default frame stops short of a row's later peers. */
    private static Frame exponential(Aggregation function, List<SortTerm> order, Frame frame) {
        if (order.isEmpty()) {
            throw ErrorCode.INVALID_WINDOW.error(function + " needs an ORDER BY in its window");
        }
        if (!frame.equals(Frame.THROUGH_PEERS) && !frame.equals(Frame.cumulative())) {
            throw ErrorCode.INVALID_WINDOW.error(function
                    + " weighs every row so far; leave out the frame, and let alpha set how fast old rows fade");
        }
        return Frame.cumulative();
    }

    private static Clauses named(SqlIdentifier identifier, List<SqlWindow> declared) {
        Name name = Syntax.name(identifier);
        List<String> names = Each.map(declared, WindowBinder::nameOf);
        String found = BindErrors.placed(identifier, () -> name.among(names))
                .orElseThrow(() -> BindErrors.at(
                        identifier,
                        ErrorCode.INVALID_WINDOW,
                        "unknown window " + name + Suggestions.didYouMean(name.text(), names)));
        int index = names.indexOf(found);
        return clauses(declared.get(index), declared.subList(0, index));
    }

    /** A window's own clauses with those of the earlier one that it refines. */
    private static Clauses clauses(SqlWindow window, List<SqlWindow> earlier) {
        boolean framed = window.getLowerBound() != null || window.getUpperBound() != null;
        Optional<SqlWindow> frame = framed ? Optional.of(window) : Optional.empty();
        SqlIdentifier refined = window.getRefName();
        if (refined == null) {
            return new Clauses(window.getPartitionList(), window.getOrderList(), frame);
        }
        Clauses base = named(refined, earlier);
        boolean orders = !window.getOrderList().isEmpty();
        if (!window.getPartitionList().isEmpty()) {
            throw cannotRefine(refined, "cannot add a PARTITION BY");
        }
        if (orders && !base.order().isEmpty()) {
            throw cannotRefine(refined, "cannot replace its ORDER BY");
        }
        if (base.frame().isPresent() && (orders || frame.isPresent())) {
            throw cannotRefine(refined, "cannot add anything, since that one has a frame");
        }
        return new Clauses(base.partition(), orders ? window.getOrderList() : base.order(), frame.or(base::frame));
    }

    private static MullionException cannotRefine(SqlIdentifier base, String reason) {
        return BindErrors.at(
                base, ErrorCode.INVALID_WINDOW, "a window that builds on " + base.getSimple() + " " + reason);
    }

    private static String nameOf(SqlWindow window) {
        return Objects.requireNonNull(window.getDeclName()).getSimple();
    }

    private record Clauses(List<SqlNode> partition, List<SqlNode> order, Optional<SqlWindow> frame) {}
}
