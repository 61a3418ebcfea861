package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlWindow;

/**
 * Where an expression stands, and so what it may hold.
 *
 * @param name such as {@code WHERE}, for messages
 * @param block collects its aggregates and windows; present unless neither is allowed
 * @param aliases the select items that it may name
 * @param windows those of the WINDOW clause
 */
record ExpressionPlace(
        String name,
        Allows allows,
        Optional<SelectBlock> block,
        List<NamedExpression> aliases,
        List<SqlWindow> windows) {
    /** The calls over many rows that a place allows. */
    enum Allows {
        NEITHER,
        AGGREGATES,
        AGGREGATES_AND_WINDOWS
    }

    /** A place for expressions over one row. */
    static ExpressionPlace of(String name) {
        return new ExpressionPlace(name, Allows.NEITHER, Optional.empty(), List.of(), List.of());
    }

    static ExpressionPlace of(String name, Allows allows, SelectBlock block) {
        return new ExpressionPlace(name, allows, Optional.of(block), List.of(), List.of());
    }

    /** A part of this place that allows no more than the whole does. */
    ExpressionPlace part(String part, Allows most) {
        return new ExpressionPlace(part, most.compareTo(allows) < 0 ? most : allows, block, aliases, windows);
    }

    /** The same place, where no select item and no window has a name. */
    ExpressionPlace withoutNames() {
        return new ExpressionPlace(name, allows, block, List.of(), List.of());
    }

    SelectBlock forSetFunction(String what) {
        return block.filter(_block ->
                        Set.of("the select list", "GROUP BY", "ORDER BY").contains(name))
                .orElseThrow(() -> ErrorCode.UNSUPPORTED.error(
                        what + " gives rows, so it cannot stand in " + name + "; call it in FROM"));
    }

    SelectBlock forAggregate(String what) {
        if (allows == Allows.NEITHER) {
            throw ErrorCode.INVALID_GROUPING.error(what + " is an aggregate, which cannot stand in " + name);
        }
        return block.orElseThrow();
    }

    SelectBlock forWindow(String what) {
        if (allows != Allows.AGGREGATES_AND_WINDOWS) {
            String hint = name.equals("WHERE") || name.equals("HAVING") ? "; filter on it with QUALIFY" : "";
            throw ErrorCode.INVALID_WINDOW.error(what + " is a window function, which cannot stand in " + name + hint);
        }
        return block.orElseThrow();
    }

    /** Checks that a select item, bound elsewhere and named here, may stand here. */
    void admit(NamedExpression item) {
        if (block.isPresent() && block.get().readsWindow(item.value())) {
            forWindow(item.name());
        }
        if (block.isPresent() && block.get().readsAggregate(item.value())) {
            forAggregate(item.name());
        }
    }
}
