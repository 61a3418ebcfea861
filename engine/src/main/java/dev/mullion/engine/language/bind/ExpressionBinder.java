package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.SqlTypeName;

/** Binds the scalar expressions of one place, in either language. {@link Functions} settles their types. */
record ExpressionBinder(ColumnScope scope, ExpressionPlace place) {
    private static final Set<String> SESSION_WORDS =
            Set.of("CURRENT_USER", "SESSION_USER", "CURRENT_ROLE", "CURRENT_SCHEMA", "CURRENT_CATALOG");

    /** For a place that allows no aggregate and no window. */
    ExpressionBinder(ColumnScope scope, String place) {
        this(scope, ExpressionPlace.of(place));
    }

    Environment environment() {
        return scope.environment();
    }

    Functions functions() {
        return environment().functions();
    }

    FormulaBinder formulas() {
        return new FormulaBinder(this);
    }

    ExpressionBinder part(String name, ExpressionPlace.Allows most) {
        return new ExpressionBinder(scope, place.part(name, most));
    }

    /** The expression, which may have no type yet. */
    Operand bind(SqlNode node) {
        try {
            environment().binding().size().addTerms(1);
            Operand bound = dispatch(node);
            if (environment().expansion().isEmpty()) {
                functions().fitting().place(Syntax.position(node));
            }
            if (bound instanceof Operand.Typed typed) {
                PlanSize.checkTerms(typed.node().nodeCount());
            }
            return bound;
        } catch (MullionException failure) {
            throw failure.at(Syntax.position(node));
        }
    }

    List<Operand> bind(List<SqlNode> nodes) {
        List<Operand> operands = new ArrayList<>();
        for (SqlNode node : nodes) {
            operands.add(bind(node));
        }
        return operands;
    }

    /** The expression where nothing asks for a type. */
    RexNode value(SqlNode node) {
        return output(node, "").value();
    }

    /** The expression as a column of a result. */
    NamedExpression output(SqlNode node, String name) {
        return BindErrors.placed(node, () -> {
            if (node instanceof SqlIdentifier identifier) {
                return column(identifier).named(name);
            }
            Operand operand = bind(node);
            return new NamedExpression(
                    name, functions().value(operand), Optional.of(operand).filter(PlanConstants::isUntyped));
        });
    }

    /** The expression as a condition that keeps only the rows for which it is true: FALSE may stand in for NULL. */
    RexNode filter(SqlNode node) {
        return BindErrors.placed(node, () -> functions().condition(keeping(node), place.name()));
    }

    /** An item of ORDER BY. */
    SortTerm sortTerm(SqlNode key) {
        return SortTerm.read(key, this::value, environment().compatibility());
    }

    /** A constant count of rows, as for a limit. */
    long count(SqlNode node) {
        return BindErrors.placed(node, () -> environment().binding().constants().whole(bind(node), 0, place.name()));
    }

    private Operand keeping(SqlNode node) {
        if (node.getKind() == SqlKind.AND) {
            List<Operand> terms = Each.map(OperatorBinder.chain((SqlCall) node), term -> Operand.of(filter(term)));
            return functions().apply(Operator.AND, terms);
        }
        if (node.getKind() == SqlKind.IN && node instanceof SqlCall in && SubqueryBinder.isQuery(in.operand(1))) {
            return new SubqueryBinder(this).keepingIn(in.operand(0), in.operand(1));
        }
        return bind(node);
    }

    private Operand dispatch(SqlNode node) {
        if (node instanceof SqlIdentifier identifier) {
            return column(identifier).operand();
        }
        if (node instanceof SqlLiteral literal) {
            return literal(literal);
        }
        if (node instanceof SqlDynamicParam parameter) {
            return environment().binding().parameter(parameter);
        }
        if (!(node instanceof SqlCall written)) {
            throw BindErrors.unsupported(node, "this kind of expression");
        }
        SqlCall call = Syntax.regrouped(written);
        Optional<Extension> extension = Syntax.extension(call);
        if (extension.isPresent()) {
            return new ExtensionBinder(this).bind(extension.get());
        }
        if (SubqueryBinder.isQuery(call)) {
            return new SubqueryBinder(this).scalar(call);
        }
        if (call instanceof SqlCase choice) {
            SqlNode otherwise = choice.getElseOperand();
            return functions()
                    .caseWhen(
                            bind(choice.getWhenOperands().getList()),
                            bind(choice.getThenOperands().getList()),
                            otherwise == null ? Operand.NULL : bind(otherwise));
        }
        return CallSyntax.is(call) ? new CallBinder(this).bind(call) : new OperatorBinder(this).bind(call);
    }

    private NamedExpression column(SqlIdentifier identifier) {
        if (identifier.isStar()) {
            throw ErrorCode.SYNTAX.error("* can stand only alone in a select list, or in COUNT(*)");
        }
        if (namesSession(identifier)) {
            String word = identifier.getSimple();
            return new NamedExpression(
                    word.toLowerCase(Locale.ROOT), functions().value(formulas().call(word.toUpperCase(Locale.ROOT))));
        }
        boolean aliasFirst = environment().compatibility() == Compatibility.TRINO
                && place.name().equals("ORDER BY")
                && identifier.isSimple();
        NamedExpression column = (aliasFirst
                        ? ColumnScope.alias(Syntax.name(identifier), place.aliases())
                        : Optional.<NamedExpression>empty())
                .orElseGet(() -> scope.resolve(identifier, place.aliases()));
        if (environment().expansion().isEmpty()) {
            place.admit(column);
        }
        if (column.value() instanceof RexCall && !RexUtil.isDeterministic(column.value())) {
            throw ErrorCode.UNSUPPORTED.error((environment().expansion().isPresent() ? "an argument" : column.name())
                    + " is random, and would have another value here; select it in a derived table");
        }
        return column;
    }

    /** Only PostgreSQL reserves these words, so elsewhere a column of that name comes first. */
    private boolean namesSession(SqlIdentifier identifier) {
        if (!identifier.isSimple() || identifier.isComponentQuoted(0)) {
            return false;
        }
        String word = identifier.getSimple().toUpperCase(Locale.ROOT);
        return environment().compatibility() == Compatibility.POSTGRESQL
                ? SESSION_WORDS.contains(word) || word.equals("USER")
                : SESSION_WORDS.contains(word)
                        && !scope.knows(Syntax.names(identifier))
                        && !scope.isOuter(identifier)
                        && ColumnScope.alias(Syntax.name(identifier), place.aliases())
                                .isEmpty();
    }

    private static Operand literal(SqlLiteral literal) {
        if (literal instanceof SqlNumericLiteral number) {
            return Functions.number(Syntax.number(number));
        }
        if (literal instanceof SqlCharStringLiteral text) {
            return new Operand.Text(text.getValueAs(String.class));
        }
        if (literal instanceof SqlBinaryStringLiteral binary) {
            return Operand.of(Constant.of(binary.getValueAs(byte[].class), Types.BINARY));
        }
        if (literal.getTypeName() == SqlTypeName.BOOLEAN) {
            return Operand.of(Constant.of(literal.getValue(), Types.BOOLEAN));
        }
        if (literal.getTypeName() == SqlTypeName.NULL) {
            return Operand.NULL;
        }
        throw BindErrors.unsupported(literal, "this kind of literal");
    }
}
