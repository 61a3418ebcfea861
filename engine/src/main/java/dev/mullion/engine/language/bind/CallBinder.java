package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Finds what sort of function a call by name is of, and binds those of one row. */
record CallBinder(ExpressionBinder binder) {
    Operand bind(SqlCall node) {
        CallSyntax call = CallSyntax.read(node);
        String name = call.upperName();
        Environment environment = binder.environment();
        Optional<FormulaBinder.Expansion> expansion = environment.expansion();
        Extension.Lambda lambda =
                expansion.map(use -> use.lambdas().get(call.name())).orElse(null);
        if (lambda != null) {
            return binder.formulas().lambda(expansion.orElseThrow(), lambda, binder.bind(call.operands()));
        }
        if (name.equals("_USER_NAME") && expansion.isPresent()) {
            return Operand.of(Constant.of(environment.binding().user()));
        }
        // The functions of information_schema start so.
        if (name.startsWith("_") && !name.startsWith("_PG_") && expansion.isEmpty()) {
            throw FunctionNames.unknown(call.name(), "function", environment.compatibility());
        }
        if (call.isPlain()
                && SetFunction.standsInSelectList(name, call.operands().size())) {
            return SetFunction.named(name).orElseThrow().selected(call, binder);
        }
        if (Aggregates.function(name).isPresent()
                || OrderedSets.NAMES.contains(name)
                || !Formula.named(name, Formula.Sort.AGGREGATE, binder.functions())
                        .isEmpty()) {
            return ofOuterQuery(node, call).orElseGet(() -> AggregateBinder.bind(binder, call));
        }
        boolean known = isScalar(name);
        if (known && (!call.isPlain() || call.isOfStar())) {
            throw ErrorCode.INVALID_ARGUMENT.error(name + " is not an aggregate or a window function");
        }
        if (!known) {
            throw FunctionNames.unknown(
                    call.name(),
                    call.isPlain() ? "function" : "aggregate or window function",
                    environment.compatibility());
        }
        return name.equals("TRY")
                ? attempt(call)
                : binder.formulas().call(name, Each.index(call.operands().size(), index -> argument(call, index)));
    }

    private boolean isScalar(String name) {
        return name.equals("TRY")
                || binder.functions().has(name)
                || !Formula.named(name, Formula.Sort.FUNCTION, binder.functions())
                        .isEmpty();
    }

    /** An aggregate that reads only columns of the queries around its own belongs to the nearest of those. */
    private Optional<Operand> ofOuterQuery(SqlCall node, CallSyntax call) {
        Environment environment = binder.environment();
        return environment
                .correlation()
                .filter(subquery -> call.window().isEmpty()
                        && environment
                                .outer()
                                .equals(Optional.of(subquery.around().scope())))
                .filter(_subquery -> {
                    List<SqlNode> parts = CallSyntax.parts(node);
                    List<SqlIdentifier> names = parts.stream()
                            .filter(SqlIdentifier.class::isInstance)
                            .map(SqlIdentifier.class::cast)
                            .toList();
                    return !names.isEmpty()
                            && parts.stream().noneMatch(SubqueryBinder::isQuery)
                            && names.stream().allMatch(binder.scope()::isOuter);
                })
                .map(subquery -> Operand.of(subquery.capture(subquery.around().value(node))));
    }

    private FormulaBinder.Argument argument(CallSyntax call, int index) {
        SqlNode node = call.operands().get(index);
        if (node instanceof SqlIdentifier word
                && word.isSimple()
                && !word.isComponentQuoted(0)
                && !binder.scope().hasValue(Syntax.name(word))
                && Functions.takesUnit(call.name(), index, call.operands().size())) {
            return FormulaBinder.Argument.of(new Operand.Text(word.getSimple()));
        }
        Optional<Extension.Lambda> lambda = Syntax.extension(node, Extension.Lambda.class);
        Optional<Extension.Named> named = Syntax.extension(node, Extension.Named.class);
        return new FormulaBinder.Argument(
                named.map(Extension.Named::name),
                lambda.isPresent()
                        ? Operand.NULL
                        : binder.bind(named.map(Extension.Named::value).orElse(node)),
                lambda);
    }

    /** TRY. A literal that cannot be read fails already here. */
    private Operand attempt(CallSyntax call) {
        if (call.operands().size() != 1) {
            throw ErrorCode.INVALID_ARGUMENT.error("TRY takes one expression");
        }
        try {
            return binder.functions().call("_TRY", binder.bind(call.operands()));
        } catch (MullionException failure) {
            if (failure.code() != ErrorCode.INVALID_VALUE
                    || CallSyntax.parts(call.call()).stream().anyMatch(SqlIdentifier.class::isInstance)) {
                throw failure;
            }
            return Operand.NULL;
        }
    }
}
