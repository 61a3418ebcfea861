package dev.mullion.integration.differential.model;

import dev.mullion.integration.differential.model.Expression.Column;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes expressions, the same way in both languages.
 *
 * @param columns the text of each column in scope, by its name
 * @param subqueries writes a relation that may read those columns
 */
record ExpressionText(Map<String, String> columns, Function<Relation, String> subqueries, boolean forPostgreSql) {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

    ExpressionText(Map<String, String> columns, Function<Relation, String> subqueries) {
        this(columns, subqueries, false);
    }

    String of(Expression expression) {
        if (expression instanceof Column column) {
            return Objects.requireNonNull(columns.get(column.name()), column.name());
        }
        if (expression instanceof Expression.Literal literal) {
            String text = literal(literal.value(), literal.type());
            return forPostgreSql ? PostgreSqlWording.literal(text, literal.type()) : text;
        }
        if (expression instanceof Expression.Call call) {
            List<String> operands = call.operands().stream().map(this::of).toList();
            return forPostgreSql
                    ? PostgreSqlWording.call(call, operands)
                    : call.operation().sql(operands);
        }
        if (expression instanceof Expression.Cast cast) {
            String operand = forPostgreSql ? PostgreSqlWording.operand(cast, of(cast.operand())) : of(cast.operand());
            return (cast.orNull() ? "TRY_CAST(" : "CAST(") + operand + " AS "
                    + cast.type().sql(cast.precision()) + ")";
        }
        if (expression instanceof Expression.Exists exists) {
            List<Column> first = exists.rows().columns().subList(0, 1);
            return "(EXISTS (" + subqueries.apply(new Relation.Chosen(exists.rows(), first, false)) + "))";
        }
        if (expression instanceof Expression.Single single) {
            return subquery(single.rows(), single.column());
        }
        Expression.Quantified test = (Expression.Quantified) expression;
        String rows = subquery(test.rows(), test.column());
        if (test.comparison() == (test.all() ? Operation.UNEQUAL : Operation.EQUAL)) {
            return "(" + of(test.operand()) + (test.all() ? " NOT IN " : " IN ") + rows + ")";
        }
        return test.comparison().sql(List.of(of(test.operand()), (test.all() ? "ALL " : "ANY ") + rows));
    }

    String of(Measure measure) {
        return of(measure, "");
    }

    String of(Measure measure, String over) {
        String arguments = forPostgreSql
                ? PostgreSqlWording.arguments(measure, list(measure.arguments()))
                : list(measure.arguments());
        String call = (measure.name() == Measure.Name.COUNT_ROWS
                        ? "COUNT(*)"
                        : measure.name() + (measure.distinct() ? "(DISTINCT " : "(") + arguments + ")")
                + (measure.ignoreNulls() ? " IGNORE NULLS" : "")
                + measure.filter()
                        .map(filter -> " FILTER (WHERE " + of(filter) + ")")
                        .orElse("")
                + over;
        return forPostgreSql ? PostgreSqlWording.result(measure, call) : call;
    }

    String list(List<? extends Expression> expressions) {
        return expressions.stream().map(this::of).collect(Collectors.joining(", "));
    }

    String keys(List<Key> keys) {
        return keys.stream().map(key -> key.sql(of(key.column()))).collect(Collectors.joining(", "));
    }

    private String subquery(Relation rows, Column column) {
        return "(" + subqueries.apply(new Relation.Chosen(rows, List.of(column), false)) + ")";
    }

    private static String literal(Object value, Type type) {
        if (value == null) {
            return "CAST(NULL AS " + type.sql(Math.max(20, type.scale())) + ")";
        }
        return switch (type.family()) {
            case INTEGER, BIGINT, DECIMAL -> exact((BigDecimal) value, type);
            case DOUBLE, ESTIMATE ->
                !Double.isFinite((Double) value)
                        ? "CAST('" + value + "' AS DOUBLE PRECISION)"
                        : signed(value + (value.toString().contains("E") ? "" : "E0"));
            case TEXT -> "'" + value.toString().replace("'", "''") + "'";
            case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
            case DATE -> "DATE '" + value + "'";
            case TIMESTAMP -> "TIMESTAMP '" + TIMESTAMP.format((LocalDateTime) value) + "'";
            case INTERVAL -> ((Span) value).sql();
            case INSTANT, UUID, INET, ENUM, CITEXT, PERIOD, JSON, ARRAY ->
                "CAST('" + value + "' AS " + type.sql(0) + ")";
        };
    }

    /** A number that would be read as another type is cast to its own. */
    private static String exact(BigDecimal value, Type type) {
        int bits = value.toBigInteger().abs().bitLength();
        Type read =
                value.scale() > 0 || bits > 63 ? Type.decimal(value.scale()) : bits > 31 ? Type.BIGINT : Type.INTEGER;
        boolean lowest = value.signum() < 0 && value.toBigInteger().bitLength() < bits && bits > 31;
        return read.equals(type) && !lowest
                ? signed(value.toPlainString())
                : "CAST(" + value.toPlainString() + " AS " + type.sql(38) + ")";
    }

    private static String signed(String number) {
        return number.startsWith("-") ? "(" + number + ")" : number;
    }
}
