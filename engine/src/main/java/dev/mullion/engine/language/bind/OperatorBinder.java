package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Binds the operators that are written between or around their operands. */
final class OperatorBinder {
    private static final Map<SqlKind, Operator> COMPARISONS = Map.of(
            SqlKind.EQUALS, Operator.EQUALS,
            SqlKind.NOT_EQUALS, Operator.NOT_EQUALS,
            SqlKind.LESS_THAN, Operator.LESS,
            SqlKind.LESS_THAN_OR_EQUAL, Operator.LESS_OR_EQUAL,
            SqlKind.GREATER_THAN, Operator.GREATER,
            SqlKind.GREATER_THAN_OR_EQUAL, Operator.GREATER_OR_EQUAL,
            SqlKind.IS_DISTINCT_FROM, Operator.IS_DISTINCT_FROM,
            SqlKind.IS_NOT_DISTINCT_FROM, Operator.IS_NOT_DISTINCT_FROM);

    private final ExpressionBinder binder;
    private final Functions functions;
    private final RowValues rows;

    OperatorBinder(ExpressionBinder binder) {
        this.binder = binder;
        this.functions = binder.functions();
        this.rows = new RowValues(functions);
    }

    /** The operands of {@code a op b op c}, found without recursion since generated queries chain thousands. */
    static List<SqlNode> chain(SqlCall call) {
        Deque<SqlNode> operands = new ArrayDeque<>();
        SqlNode rest = call;
        while (rest instanceof SqlCall link && link.getOperator().equals(call.getOperator())) {
            operands.addFirst(link.operand(1));
            rest = link.operand(0);
        }
        operands.addFirst(rest);
        return List.copyOf(operands);
    }

    static Optional<Operator> comparison(SqlKind kind) {
        return Optional.ofNullable(COMPARISONS.get(kind));
    }

    Operand bind(SqlCall call) {
        Operand bound = operator(call);
        Optional<LiteralLifting> lifting = binder.environment().binding().lifting();
        return lifting.isPresent() ? lifting.get().lift(call, bound, binder) : bound;
    }

    private Operand operator(SqlCall call) {
        SqlKind kind = call.getKind();
        if (kind == SqlKind.AND || kind == SqlKind.OR) {
            return functions.apply(kind == SqlKind.AND ? Operator.AND : Operator.OR, binder.bind(chain(call)));
        }
        Operator comparison = COMPARISONS.get(kind);
        if (comparison != null) {
            return rows.compare(comparison, row(call.operand(0)), row(call.operand(1)));
        }
        if (kind == SqlKind.IN || kind == SqlKind.NOT_IN) {
            return negatedIf(kind == SqlKind.NOT_IN, any(Operator.EQUALS, call));
        }
        if (kind == SqlKind.EXISTS) {
            return new SubqueryBinder(binder).exists(call.operand(0));
        }
        if (kind == SqlKind.ROW || kind == SqlKind.ITEM) {
            return apply(kind == SqlKind.ROW ? Operator.ROW : Operator.ELEMENT, call);
        }
        return special(call).orElseGet(() -> plain(call));
    }

    private Optional<Operand> special(SqlCall call) {
        SqlOperator operator = call.getOperator();
        if (operator instanceof SqlQuantifyOperator quantifier) {
            // A comparison holds for all values when its opposite holds for none.
            boolean all = call.getKind() == SqlKind.ALL;
            SqlKind sought = all ? quantifier.comparisonKind.negateNullSafe() : quantifier.comparisonKind;
            return Optional.of(negatedIf(all, any(Objects.requireNonNull(COMPARISONS.get(sought)), call)));
        }
        if (operator instanceof SqlBetweenOperator between) {
            return Optional.of(negatedIf(between.isNegated(), between(call, between)));
        }
        if (operator instanceof SqlLikeOperator like) {
            return Optional.of(Syntax.extension(call.operand(1), Extension.Quantified.class)
                    .map(patterns -> quantified(call, patterns))
                    .orElseGet(() -> negatedIf(like.isNegated(), apply(pattern(like), call))));
        }
        return Optional.empty();
    }

    private Operand plain(SqlCall call) {
        Operator operator = call.getOperator().getName().equals("||") ? Operator.CONCAT : plain(call.getKind());
        if (operator == null || call.operandCount() > 2) {
            String name = call.getOperator().getName();
            throw BindErrors.unsupported(call, name.isEmpty() ? "this kind of expression" : name);
        }
        Optional<Operand> own =
                functions.compatibility() == Compatibility.POSTGRESQL ? asPostgreSql(operator, call) : Optional.empty();
        if (own.isPresent()) {
            return own.get();
        }
        boolean exactly = operator == Operator.DIVIDE && binder.environment().inAlgebra();
        return apply(exactly ? Operator.DIVIDE_EXACTLY : operator, call);
    }

    /** There a row is NULL if all its fields are, an arrow binds no more tightly than {@code ||}, and a sign more tightly than {@code ^}. */
    private Optional<Operand> asPostgreSql(Operator operator, SqlCall call) {
        SqlNode last = call.operand(call.operandCount() - 1);
        if ((operator == Operator.IS_NULL || operator == Operator.IS_NOT_NULL)
                && last.getKind() == SqlKind.ROW
                && functions.compatibility() != Compatibility.TRINO) {
            return Optional.of(rows.join(Operator.AND, Each.map(row(last), field -> functions.apply(operator, field))));
        }
        if (!(last instanceof SqlCall item) || item.getKind() != SqlKind.ITEM || !Syntax.isBare(item)) {
            return Optional.empty();
        }
        boolean loose = Syntax.extension(item)
                .filter(inner -> operator == Operator.CONCAT
                        ? inner instanceof Extension.Arrow
                        : operator == Operator.NEGATE && inner instanceof Extension.Power)
                .isPresent();
        SqlParserPos position = call.getParserPosition();
        return Optional.of(item)
                .filter(_item -> loose)
                .map(_item -> call.getOperator()
                        .createCall(
                                position,
                                Each.concat(
                                        call.getOperandList().subList(0, call.operandCount() - 1),
                                        List.<SqlNode>of(item.operand(0)))))
                .map(inner -> binder.bind(item.getOperator().createCall(position, inner, item.operand(1))));
    }

    /** LIKE ANY or LIKE ALL. Patterns that are written out are tested one by one, which a source can do. */
    private Operand quantified(SqlCall like, Extension.Quantified patterns) {
        UnaryOperator<SqlNode> test = pattern -> like.getOperator()
                .createCall(
                        like.getParserPosition(),
                        Each.index(like.operandCount(), index -> index == 1 ? pattern : like.operand(index)));
        SqlNode first = patterns.operands().get(0);
        List<SqlNode> written = patterns.operands().size() > 1
                ? patterns.operands()
                : Syntax.extension(first, Extension.Array.class)
                        .map(Extension.Array::elements)
                        .orElse(List.of());
        if (!written.isEmpty()) {
            return rows.join(patterns.all() ? Operator.AND : Operator.OR, binder.bind(Each.map(written, test)));
        }
        Name each = new Name("each pattern", false);
        return binder.bind(Syntax.call(
                patterns.all() ? "ALL_MATCH" : "ANY_MATCH",
                like,
                first,
                Syntax.lambda(each, test.apply(new SqlIdentifier(each.text(), like.getParserPosition())))));
    }

    private static @Nullable Operator plain(SqlKind kind) {
        return switch (kind) {
            case NOT, IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
                Operator.valueOf(kind.name());
            case PLUS, MINUS, TIMES, DIVIDE -> Operator.valueOf(kind.name());
            case MOD -> Operator.MODULO;
            case MINUS_PREFIX -> Operator.NEGATE;
            case PLUS_PREFIX -> Operator.UNARY_PLUS;
            default -> null;
        };
    }

    private static Operator pattern(SqlLikeOperator like) {
        if (like.getKind() == SqlKind.LIKE) {
            return like.isCaseSensitive() ? Operator.LIKE : Operator.ILIKE;
        }
        return like.getKind() == SqlKind.SIMILAR ? Operator.SIMILAR_TO : Operator.MATCHES;
    }

    private Operand between(SqlCall call, SqlBetweenOperator between) {
        List<Operand> operands = binder.bind(call.getOperandList());
        Operand forward = functions.apply(Operator.BETWEEN, operands);
        if (between.flag == SqlBetweenOperator.Flag.ASYMMETRIC) {
            return forward;
        }
        Operand backward = functions.apply(Operator.BETWEEN, operands.get(0), operands.get(2), operands.get(1));
        return functions.apply(Operator.OR, forward, backward);
    }

    /** Whether the left side compares so with any of a list's or a subquery's values. */
    private Operand any(Operator comparison, SqlCall call) {
        List<Operand> left = row(call.operand(0));
        if (!(call.operand(1) instanceof SqlNodeList list)) {
            return new SubqueryBinder(binder).any(comparison, left, call.operand(1));
        }
        if (call.getOperator() instanceof SqlQuantifyOperator && list.size() == 1) {
            return functions.any(comparison, rows.value(left), binder.bind(list.get(0)));
        }
        if (comparison == Operator.EQUALS && left.size() == 1) {
            return functions.apply(Operator.IN, Each.concat(left, binder.bind(list.getList())));
        }
        return rows.join(
                Operator.OR,
                Each.map(list, each -> BindErrors.placed(each, () -> rows.compare(comparison, left, row(each)))));
    }

    private List<Operand> row(SqlNode node) {
        return binder.bind(RowValues.parts(node));
    }

    private Operand apply(Operator operator, SqlCall call) {
        return binder.formulas().apply(operator, binder.bind(call.getOperandList()));
    }

    private Operand negatedIf(boolean negated, Operand operand) {
        return negated ? functions.apply(Operator.NOT, operand) : operand;
    }
}
