package dev.mullion.integration.differential.model;

import java.util.List;

/** How a query is put to PostgreSQL, where the same words have another default there. What it has no words for, it refuses. */
public final class PostgreSqlWording {
    /** Types and aggregates that it lacks, made of its own comparisons. */
    public static final List<String> PRELUDE = List.of(
            "CREATE EXTENSION citext",
            "CREATE TYPE grade AS " + Type.ENUM.sql(0),
            "CREATE FUNCTION greater(anyelement, anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT GREATEST($1, $2)'",
            "CREATE FUNCTION lesser(anyelement, anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT LEAST($1, $2)'",
            extreme("max", "greater", "boolean"),
            extreme("min", "lesser", "boolean"),
            extreme("max", "greater", "uuid"),
            extreme("min", "lesser", "uuid"),
            extreme("max", "greater", "jsonb"),
            extreme("min", "lesser", "jsonb"));

    private PostgreSqlWording() {}

    public static String of(Query query) {
        return new SqlText("public", true)
                .query(query.relation())
                .replace(Type.ENUM.sql(0), "grade")
                .replaceAll(" DESC(?! NULLS)", " DESC NULLS LAST");
    }

    static String literal(String text, Type type) {
        if (type.equals(Type.ARRAY)) {
            return text.replaceFirst("'\\[(.*)]'", "'{$1}'");
        }
        return type.equals(Type.TEXT) || type.equals(Type.DOUBLE) || type.equals(Type.BOOLEAN)
                ? cast(text, type)
                : text;
    }

    static String call(Expression.Call call, List<String> operands) {
        Operation operation = call.operation();
        Type type = call.type();
        String first = operands.get(0);
        String last = operands.get(operands.size() - 1);
        String text = switch (operation) {
            case DIVIDE, SAFE_DIVIDE -> {
                String divisor = operation == Operation.DIVIDE ? last : "NULLIF(" + last + ", 0)";
                yield type.family() == Type.Family.DECIMAL
                        ? "ROUND(" + fine(first) + " / " + divisor + ", " + type.scale() + ")"
                        : "(" + first + " / " + divisor + ")";
            }
            case ROUND, TRUNC -> operation.sql(List.of(exact(first), last));
            case SIGN, FLOOR, CEIL ->
                operation.sql(List.of(call.operands().get(0).type().isExact() ? exact(first) : first));
            case SQRT, LN -> operation.sql(List.of(cast(first, Type.DOUBLE)));
            case LIKE, ILIKE -> "(" + first + " " + operation + " " + last + " ESCAPE '')";
            case REGEXP_LIKE -> "(" + first + " ~ " + last + ")";
            case REGEXP_REPLACE -> "REGEXP_REPLACE(" + first + ", " + last + ", '-', 'g')";
            default -> operation.sql(operands);
        };
        return type.isInteger() || type.equals(Type.DOUBLE) || type.equals(Type.CITEXT) ? cast(text, type) : text;
    }

    /** It rounds a double to even, reads no fraction as an integer, and drops a timestamp's last zeros. */
    static String operand(Expression.Cast cast, String text) {
        Type from = cast.operand().type();
        if (from.equals(Type.TIMESTAMP) && cast.type().equals(Type.TEXT)) {
            return "REPLACE(TO_CHAR(" + text + ", 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')";
        }
        return cast.type().isExact() && !from.equals(Type.BOOLEAN) ? exact(text) : text;
    }

    static String arguments(Measure measure, String list) {
        if (measure.name() == Measure.Name.STRING_AGG) {
            return list + ", ',' ORDER BY " + list;
        }
        return measure.name() == Measure.Name.AVG && measure.type().isExact() ? fine(list) : list;
    }

    static String result(Measure measure, String call) {
        if (measure.name() == Measure.Name.AVG && measure.type().isExact()) {
            return "ROUND(" + call + ", " + measure.type().scale() + ")";
        }
        return measure.type().isInteger() ? cast(call, measure.type()) : call;
    }

    /** With so many decimals, a quotient has more digits than are asked for. */
    private static String fine(String number) {
        return "CAST(" + number + " AS numeric(150, 80))";
    }

    private static String exact(String number) {
        return "CAST(CAST(" + number + " AS text) AS numeric)";
    }

    private static String cast(String value, Type type) {
        return "CAST(" + value + " AS " + (type.equals(Type.TEXT) ? "text" : type.sql(0)) + ")";
    }

    private static String extreme(String name, String step, String type) {
        return "CREATE AGGREGATE " + name + "(" + type + ") (SFUNC = " + step + ", STYPE = " + type + ")";
    }
}
