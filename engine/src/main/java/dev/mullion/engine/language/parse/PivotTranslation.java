package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/** Reads one PIVOT or UNPIVOT, whose expressions become the operands of a marker. */
final class PivotTranslation {
    private final OperandTranslation operands;
    private final Tokens out;
    private final List<LexemeCursor> expressions = new ArrayList<>();
    private final List<Optional<String>> labels = new ArrayList<>();

    PivotTranslation(OperandTranslation operands, Tokens out) {
        this.operands = operands;
        this.out = out;
    }

    /** Either word may also be an alias before a list of columns, which has no FOR. */
    static boolean comesNext(LexemeCursor in) {
        if (!in.at("PIVOT", "(") && !in.at("UNPIVOT", "(")) {
            return in.at("UNPIVOT") && in.peek(2).is("NULLS");
        }
        LexemeCursor ahead = in.copy();
        ahead.next();
        LexemeCursor inside = ahead.enter();
        inside.until("FOR");
        return !inside.atEnd();
    }

    /** Passes the clause, and gives the reading of its marker. */
    Function<List<SqlNode>, Extension> read(LexemeCursor in) {
        if (in.next().is("PIVOT")) {
            LexemeCursor inside = in.enter();
            list(inside.until("FOR"));
            int count = expressions.size();
            inside.next();
            add(inside.until("IN"));
            values(inside);
            return nodes -> new Extension.Pivot(
                    labelled(nodes, 0, count), nodes.get(count), labelled(nodes, count + 1, nodes.size()));
        }
        boolean keepsNulls = !in.accept("EXCLUDE", "NULLS") && in.accept("INCLUDE", "NULLS");
        if (!in.at("(")) {
            throw in.peek().insteadOf("(value FOR name IN (columns))");
        }
        LexemeCursor inside = in.enter();
        List<Name> values = CommandNames.oneOrList(inside, "a name for the values");
        inside.expect("FOR", "FOR and a name for the columns' names");
        Name name = CommandNames.one(inside, "a name for the columns' names");
        values(inside);
        return nodes -> new Extension.Unpivot(values, name, labelled(nodes, 0, nodes.size()), keepsNulls);
    }

    void writeOperands() {
        for (int index = 0; index < expressions.size(); index++) {
            if (index > 0) {
                out.add(expressions.get(index).peek(), ",");
            }
            operands.single(expressions.get(index));
        }
    }

    private void values(LexemeCursor in) {
        in.expect("IN", "IN and a list in parentheses");
        if (!in.at("(") || in.peek(1).is("SELECT") || in.peek(1).is("ANY")) {
            throw in.peek().error(ErrorCode.UNSUPPORTED, "a PIVOT or UNPIVOT without a written list is not supported");
        }
        list(in.enter());
        in.expectEnd("')'");
    }

    private void list(LexemeCursor in) {
        do {
            add(in.until(","));
        } while (in.accept(",") && !in.atEnd());
    }

    private void add(LexemeCursor item) {
        expressions.add(item.until("AS"));
        labels.add(item.accept("AS") ? Optional.of(item.next().text()) : Optional.empty());
        item.expectEnd("a comma");
    }

    private List<Extension.Labelled> labelled(List<SqlNode> nodes, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(index -> new Extension.Labelled(nodes.get(index), labels.get(index)))
                .toList();
    }
}
