package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/**
 * A call by name with all that may follow it.
 *
 * @param nulls IGNORE_NULLS or RESPECT_NULLS, if either was written
 * @param window the name or the specification after OVER
 */
record CallSyntax(
        SqlCall call,
        Optional<SqlKind> nulls,
        List<SqlNode> order,
        Optional<SqlNode> limit,
        Optional<SqlNode> filter,
        Optional<SqlNode> window) {

    private static final Set<SqlKind> KINDS = Set.of(
            SqlKind.OVER,
            SqlKind.FILTER,
            SqlKind.WITHIN_GROUP,
            SqlKind.IGNORE_NULLS,
            SqlKind.RESPECT_NULLS,
            SqlKind.OTHER_FUNCTION);

    static boolean is(SqlNode node) {
        return KINDS.contains(node.getKind());
    }

    /** The node and all below it. */
    static List<SqlNode> parts(SqlNode node) {
        List<SqlNode> parts = new ArrayList<>(List.of(node));
        for (int next = 0; next < parts.size(); next++) {
            SqlNode part = parts.get(next);
            List<? extends @Nullable SqlNode> children = part instanceof SqlCall call
                    ? call.getOperandList()
                    : part instanceof SqlNodeList list ? list : List.of();
            children.stream().filter(Objects::nonNull).forEach(parts::add);
        }
        return parts;
    }

    static CallSyntax read(SqlCall node) {
        Map<SqlKind, SqlCall> suffixes = new EnumMap<>(SqlKind.class);
        SqlCall call = node;
        while (call.getKind() != SqlKind.OTHER_FUNCTION) {
            if (!is(call)
                    || suffixes.put(call.getKind(), call) != null
                    || !(call.operand(0) instanceof SqlCall inner)) {
                throw BindErrors.unsupported(node, node.getOperator().getName() + " after this expression");
            }
            call = inner;
        }
        Function<SqlKind, Optional<SqlNode>> clause =
                kind -> Optional.ofNullable(suffixes.get(kind)).map(suffix -> suffix.operand(1));
        List<SqlNode> keys = clause.apply(SqlKind.WITHIN_GROUP)
                .map(list -> List.copyOf((SqlNodeList) list))
                .orElse(List.of());
        Optional<SqlNode> limit = keys.stream()
                .flatMap(key -> Syntax.extension(key).stream())
                .filter(Extension.Limit.class::isInstance)
                .map(extension -> ((Extension.Limit) extension).count())
                .findFirst();
        return new CallSyntax(
                call,
                Stream.of(SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS)
                        .filter(suffixes::containsKey)
                        .findFirst(),
                limit.isPresent() ? keys.subList(0, keys.size() - 1) : keys,
                limit,
                clause.apply(SqlKind.FILTER),
                clause.apply(SqlKind.OVER));
    }

    /** The function's name as written; a qualified name keeps its dots, and so is unknown. */
    String name() {
        return String.join(".", call.getOperator().getNameAsId().names);
    }

    String upperName() {
        return name().toUpperCase(Locale.ROOT);
    }

    List<SqlNode> operands() {
        return call.getOperandList();
    }

    boolean isDistinct() {
        SqlLiteral quantifier = call.getFunctionQuantifier();
        return quantifier != null && Objects.equals(quantifier.getValue(), SqlSelectKeyword.DISTINCT);
    }

    boolean isOfStar() {
        return call.operandCount() == 1
                && call.operand(0) instanceof SqlIdentifier name
                && name.isStar()
                && name.names.size() == 1;
    }

    /** Whether it has nothing that only an aggregate or a window function can have. */
    boolean isPlain() {
        return !isDistinct()
                && nulls.isEmpty()
                && order.isEmpty()
                && limit.isEmpty()
                && filter.isEmpty()
                && window.isEmpty();
    }
}
