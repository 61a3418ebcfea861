package dev.mullion.engine.language.function;

import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** The functions of text. */
final class TextFunctions {
    static final FunctionDefinition CONCAT = FunctionDefinition.of(
            "(value, ...)", arguments -> Nodes.concat(Each.index(arguments.size(), arguments::shown)));

    private TextFunctions() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add("CONCAT", CONCAT);
        table.add("HEX", "(bytes or text or integer)", TextFunctions::hex);
        table.add("UNHEX", "(text)", arguments -> Nodes.call(Scalar.UNHEX, Types.BINARY, arguments.text(0)));
        table.add("CONCAT_WS", "(separator, value, ...)", TextFunctions::joined);
        table.add("LENGTH LEN CHAR_LENGTH CHARACTER_LENGTH", "(text)", arguments -> length(arguments.text(0)));
        table.add("OCTET_LENGTH", "(text)", arguments -> octetLength(arguments.text(0)));
        table.add(
                "ASCII UNICODE",
                "(text)",
                arguments -> Nodes.call(Scalar.CODE_POINT, Types.INTEGER, arguments.text(0)));
        table.add("CHR CHAR", "(integer)", arguments -> Nodes.call(Scalar.CHARACTER, Types.TEXT, arguments.integer(0)));
        table.plain("UPPER UCASE", "(text)", Scalar.UPPER);
        table.plain("LOWER LCASE", "(text)", Scalar.LOWER);
        table.plain("(text)", Scalar.INITCAP, Scalar.REVERSE, Scalar.MD5);
        Map.of("TRIM BTRIM", Scalar.TRIM, "LTRIM", Scalar.LTRIM, "RTRIM", Scalar.RTRIM)
                .forEach((names, function) -> table.add(
                        names,
                        "(text [, text])",
                        arguments -> Nodes.like(function, arguments.text(0), arguments.text(1, " "))));
        table.plain("(text, integer)", Scalar.LEFT, Scalar.RIGHT, Scalar.REPEAT);
        for (Scalar function : List.of(Scalar.LPAD, Scalar.RPAD)) {
            table.add(
                    function.name(),
                    "(text, integer [, text])",
                    arguments -> Nodes.like(function, arguments.text(0), arguments.integer(1), arguments.text(2, " ")));
        }
        table.plain("(text, text, text)", Scalar.REPLACE, Scalar.TRANSLATE);
        table.plain("SUBSTRING SUBSTR", "(text, integer [, integer])", Scalar.SUBSTRING);
        table.add("OVERLAY", "(text, text, integer [, integer])", TextFunctions::overlay);
        table.add(
                "INSERT",
                "(text, integer, integer, text)",
                arguments -> overlay(arguments.text(0), arguments.text(3), arguments.integer(1), arguments.integer(2)));
        table.add("SPACE", "(integer)", arguments -> Nodes.like(Scalar.REPEAT, Constant.of(" "), arguments.integer(0)));
        table.add("SPLIT_PART", "(text, text, integer)", TextFunctions::splitPart);
        searches(table);
    }

    private static void searches(FunctionDefinition.Table table) {
        table.add("POSITION", "(text, text)", arguments -> position(arguments.text(1), arguments.text(0)));
        table.add("LOCATE CHARINDEX", "(text, text [, integer])", TextFunctions::locate);
        table.add("STRPOS INSTR", "(text, text)", arguments -> position(arguments.text(0), arguments.text(1)));
        table.add(
                "CONTAINS",
                "(text, text) or (array, value)",
                arguments -> arguments.is(0, NestedFunctions::isArray)
                        ? new NestedFunctions(arguments).any(Form.EQUALS, 1, 0)
                        : Nodes.test(Form.GREATER, position(arguments.text(0), arguments.text(1)), Constant.of(0)));
        table.add(
                "STARTS_WITH",
                "(text, text)",
                arguments -> Nodes.constant(arguments.text(1))
                        // A source can serve LIKE 'prefix%' from an index.
                        .filter(prefix ->
                                ((String) prefix).chars().noneMatch(character -> character == '%' || character == '_'))
                        .map(prefix ->
                                Nodes.call(Scalar.LIKE, Types.BOOLEAN, arguments.text(0), Constant.of(prefix + "%")))
                        .orElseGet(() -> hasEnd(Scalar.LEFT, arguments)));
        table.add("ENDS_WITH", "(text, text)", arguments -> hasEnd(Scalar.RIGHT, arguments));
    }

    private static RexNode hex(Arguments arguments) {
        RexNode value = arguments.value(0);
        boolean whole = Types.isNumber(value.getType()) && Nodes.kind(value).isInteger();
        if (!whole && Nodes.kind(value) != Kind.BINARY && Nodes.kind(value).carrier() != Carrier.TEXT) {
            throw arguments.mismatch();
        }
        return Nodes.call(
                Scalar.HEX, Types.TEXT, arguments.coercion().convert(value, whole ? Types.BIGINT : Types.BINARY));
    }

    private static RexNode length(RexNode text) {
        return Nodes.call(Scalar.LENGTH, Types.INTEGER, text);
    }

    /** In UTF-8, a code point takes one byte, and one more for each of these bounds that it lies above. */
    private static RexNode octetLength(RexNode text) {
        return Stream.of("7F", "7FF", "FFFF")
                .map(bound -> Constant.of("[\\x{0}-\\x{" + bound + "}]"))
                .map(within -> length(Nodes.like(Scalar.REGEXP_REPLACE, text, within, Constant.of(""))))
                .reduce(length(text), Nodes::sum);
    }

    private static RexNode position(RexNode text, RexNode part) {
        return Nodes.call(Scalar.POSITION, Types.INTEGER, text, part);
    }

    /** The place in the rest of the text, plus the code points before that rest unless the place is 0. */
    private static RexNode locate(Arguments arguments) {
        RexNode text = arguments.text(1);
        if (arguments.size() == 2) {
            return position(text, arguments.text(0));
        }
        RexNode rest = Nodes.like(Scalar.SUBSTRING, text, arguments.integer(2));
        RexNode place = position(rest, arguments.text(0));
        RexNode skipped = Nodes.like(Scalar.MINUS, length(text), length(rest));
        return Nodes.sum(place, Nodes.like(Scalar.TIMES, Nodes.like(Scalar.SIGN, place), skipped));
    }

    private static RexNode hasEnd(Scalar end, Arguments arguments) {
        RexNode part = arguments.text(1);
        return Nodes.test(Form.EQUALS, Nodes.like(end, arguments.text(0), length(part)), part);
    }

    /** Every value that is not NULL brings a separator before it, and the first separator is then dropped. */
    private static RexNode joined(Arguments arguments) {
        RexNode separator = arguments.text(0);
        List<RexNode> parts = IntStream.range(1, arguments.size())
                .mapToObj(index -> Nodes.coalesce(Nodes.concat(separator, arguments.shown(index)), Constant.of("")))
                .toList();
        return Nodes.like(Scalar.SUBSTRING, Nodes.concat(parts), Nodes.with(Scalar.PLUS, length(separator), 1));
    }

    private static RexNode overlay(Arguments arguments) {
        RexNode count = arguments.size() == 4 ? arguments.integer(3) : length(arguments.text(1));
        return overlay(arguments.text(0), arguments.text(1), arguments.integer(2), count);
    }

    private static RexNode overlay(RexNode text, RexNode inserted, RexNode from, RexNode count) {
        return Nodes.concat(
                Nodes.like(Scalar.SUBSTRING, text, Constant.of(1), Nodes.with(Scalar.MINUS, from, 1)),
                inserted,
                Nodes.like(Scalar.SUBSTRING, text, Nodes.sum(from, count)));
    }

    private static RexNode splitPart(Arguments arguments) {
        RexNode part = arguments.integer(2);
        if (Nodes.is(part, 0)) {
            throw arguments.invalid("counts parts from 1, or from -1 at the end");
        }
        return Nodes.like(Scalar.SPLIT_PART, arguments.text(0), arguments.text(1), part);
    }
}
