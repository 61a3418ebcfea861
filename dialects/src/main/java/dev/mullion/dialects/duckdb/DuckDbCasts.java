package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.let;
import static dev.mullion.dialects.duckdb.DuckDbText.raise;
import static dev.mullion.dialects.duckdb.DuckDbText.string;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TextSyntax;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** CAST and TRY_CAST in DuckDB. */
final class DuckDbCasts {
    /**
     * The number in the text {@code _a} with its point moved by its exponent. DuckDB rounds a mantissa to the decimal's
     * scale before it applies the exponent, so that it reads 0.001e3 as 0.00.
     */
    private static final String WITHOUT_EXPONENT = "CASE WHEN contains(lower(_a), 'e') THEN "
            + "regexp_extract(_a, '^\\s*(-?)', 1) || invoke(lambda _d, _p: CASE WHEN _p > 0 "
            + "THEN rpad(_d, _p, '0') || '.' || substring(_d, _p + 1) ELSE '0.' || repeat('0', -_p) || _d END, "
            + "regexp_replace(_a, '[eE].*|\\D', '', 'g'), "
            + "CAST(length(regexp_extract(_a, '^[^\\d.]*(\\d*)', 1)) AS INTEGER) "
            + "+ CAST(regexp_extract(_a, '[eE](.\\d*)', 1) AS INTEGER)) ELSE _a END";

    private DuckDbCasts() {}

    static void addTo(CapabilityTable.Builder table) {
        for (Feature feature : Feature.all()) {
            if (feature instanceof Feature.OfCast cast) {
                CapabilityTable.Builder.Rows rows =
                        cast.orNull() ? table.tryCastTo(cast.to(), cast.from()) : table.castTo(cast.to(), cast.from());
                Spelling spelling =
                        call -> convert(call.operand(0).text(), call.operand(0).type(), call.type(), cast.orNull());
                difference(cast.from(), cast.to())
                        .ifPresentOrElse(how -> rows.emulated(how, spelling), () -> rows.natively(spelling));
            }
        }
    }

    private static Optional<String> difference(Kind from, Kind to) {
        if (from.isRich() || to.isRich()) {
            return Optional.of(DuckDbRoutines.IN_JAVA).filter(_how -> !new Feature.OfCast(from, to, false).keepsText());
        }
        if (from == Kind.TEXT && to != Kind.BINARY) {
            return Optional.of("the text is checked first, since DuckDB reads more spellings");
        }
        if (to == Kind.TEXT && (from.isFloating() || from == Kind.TIME || from == Kind.TIMESTAMP)) {
            return Optional.of("respelled as Mullion writes it");
        }
        return from.isFloating() && to.isExactNumber()
                ? Optional.of("the shortest decimal form is rounded half away from zero")
                : Optional.empty();
    }

    /** The value as another type, for a pair of kinds that {@link Feature.OfCast#exists}. */
    static String convert(String value, RelDataType source, RelDataType target, boolean orNull) {
        Kind from = Kind.of(source);
        Kind to = Kind.of(target);
        if (from.isRich() || to.isRich()) {
            return new Feature.OfCast(from, to, orNull).keepsText()
                    ? value
                    : DuckDbRoutines.call(
                            orNull ? "TRY_CAST" : "CAST", target, List.of(DuckDbRoutines.operand(value, source)));
        }
        if (from == Kind.TEXT) {
            return fromText(value, target, orNull);
        }
        if (to == Kind.TEXT) {
            return toText(value, source, orNull);
        }
        if (from.isFloating() && to.isInteger()) {
            return cast("round(CAST(" + value + " AS DOUBLE))", target, orNull);
        }
        if (from == Kind.REAL && to == Kind.DECIMAL) {
            return cast(let(WITHOUT_EXPONENT, "CAST(" + value + " AS VARCHAR)"), target, orNull);
        }
        if (from == Kind.DOUBLE && to == Kind.DECIMAL) {
            // Going through text is slow, and matters only near a tie or past a double's own digits.
            String scaled = "abs(_a * 1e" + target.getScale() + ")";
            return let(
                    "CASE WHEN abs(" + scaled + " - floor(" + scaled + ") - 0.5) > " + scaled + " * 1e-15 THEN "
                            + cast("_a", target, orNull) + " ELSE "
                            + cast(let(WITHOUT_EXPONENT, "CAST(_a AS VARCHAR)"), target, orNull)
                            + " END",
                    value);
        }
        return cast(value, target, orNull);
    }

    private static String fromText(String value, RelDataType target, boolean orNull) {
        String refusal =
                orNull ? "NULL" : raise(Fault.INVALID_VALUE, "cannot read ", "_a", " as " + Types.name(target));
        String otherwise = " ELSE " + refusal + " END";
        return switch (Carrier.of(target)) {
            case TEXT -> value;
            case BINARY -> "encode(" + value + ")";
            case BOOLEAN ->
                let("CASE" + when(TextSyntax.TRUE) + "TRUE" + when(TextSyntax.FALSE) + "FALSE" + otherwise, value);
            case INTEGER, BIGINT, DECIMAL ->
                let("CASE" + when(TextSyntax.EXACT_NUMBER) + cast(WITHOUT_EXPONENT, target, orNull) + otherwise, value);
            case REAL, DOUBLE -> {
                String number = cast("_a", target, false);
                String tooLarge =
                        orNull ? "NULL" : raise(Fault.OVERFLOW, "", "_a", " does not fit " + Types.name(target));
                yield let(
                        "CASE" + when(TextSyntax.FLOATING_NUMBER) + "CASE WHEN isinf(" + number
                                + ") AND _a NOT ILIKE '%inf%' THEN " + tooLarge + " ELSE " + number + " END"
                                + otherwise,
                        value);
            }
            case TIME -> let("CASE" + when(TextSyntax.TIME) + cast("_a", target, orNull) + otherwise, value);
            case DATE, TIMESTAMP, INSTANT -> {
                String text = Kind.of(target) == Kind.INSTANT
                        ? "upper(_a)"
                        : "upper(regexp_extract(_a, " + string("^" + TextSyntax.MOMENT + "$") + ", 1))";
                yield let("COALESCE(" + cast(text, target, true) + ", " + refusal + ")", value);
            }
        };
    }

    private static String when(String syntax) {
        return " WHEN regexp_full_match(_a, " + string(syntax) + ") THEN ";
    }

    private static String toText(String value, RelDataType source, boolean orNull) {
        String plain = "CAST(" + value + " AS VARCHAR)";
        return switch (Carrier.of(source)) {
            case TEXT -> value;
            case BOOLEAN, INTEGER, BIGINT, DATE, INSTANT -> plain;
            // With no whole digits in its type, DuckDB writes 0.5 as ".5".
            case DECIMAL -> Types.wholeDigits(source) > 0 ? plain : "replace(" + plain + ", '.', '0.')";
            case REAL, DOUBLE ->
                "replace(replace(replace(" + plain + ", '-nan', 'nan'), 'nan', 'NaN'), 'inf', 'Infinity')";
            case BINARY -> orNull ? let("TRY(decode(_a))", value) : "decode(" + value + ")";
            case TIME -> "replace(strftime(DATE '2000-01-01' + " + value + ", '%H:%M:%S.%f'), '.000000', '')";
            case TIMESTAMP -> "replace(strftime(" + value + ", '%Y-%m-%d %H:%M:%S.%f'), '.000000', '')";
        };
    }

    private static String cast(String value, RelDataType type, boolean orNull) {
        return (orNull ? "TRY_" : "") + DuckDbText.cast(value, type);
    }
}
