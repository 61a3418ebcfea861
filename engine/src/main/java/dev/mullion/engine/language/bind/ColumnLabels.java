package dev.mullion.engine.language.bind;

import com.google.common.base.Splitter;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;

/** The label of a select item that has no alias and is no column. */
final class ColumnLabels {
    /** PostgreSQL's own names of the types that a cast may spell otherwise. */
    private static final Map<String, String> TYPES = Splitter.on(',')
            .withKeyValueSeparator('=')
            .split(
                    "int=int4,integer=int4,bigint=int8,smallint=int2,real=float4,float=float8,double precision=float8,decimal=numeric,dec=numeric,boolean=bool,"
                            + "char=bpchar,character=bpchar,character varying=varchar,timestamp with time zone=timestamptz,timestamp without time zone=timestamp,time without time zone=time");

    private ColumnLabels() {}

    /** The text is the item's as written, and the place counts from 0. */
    static String of(SqlNode item, String text, int place, Compatibility compatibility) {
        return switch (compatibility) {
            case MULLION -> text;
            case TRINO ->
                Syntax.extension(item, Extension.Member.class)
                        .map(member -> member.field().text())
                        .orElse("_col" + place);
            case POSTGRESQL -> named(item).or(() -> weak(item)).orElse("?column?");
        };
    }

    /** The name of a column or a function, which shows through a cast or an index. */
    private static Optional<String> named(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return Optional.of(name)
                    .filter(_name -> !name.isStar())
                    .map(Syntax::name)
                    .map(Compatibility.POSTGRESQL::folded)
                    .map(Name::text);
        }
        if (!(node instanceof SqlCall call)) {
            return Optional.empty();
        }
        Optional<Extension> extension = Syntax.extension(call);
        if (extension.isPresent()) {
            return named(extension.get());
        }
        if (call instanceof SqlCase choice) {
            return Optional.ofNullable(choice.getElseOperand()).flatMap(ColumnLabels::named);
        }
        if (call instanceof SqlSelect select) {
            return select.getSelectList().stream()
                    .findFirst()
                    .flatMap(first -> first.getKind() != SqlKind.AS
                            ? named(first)
                            : Syntax.isAlias((SqlCall) first)
                                    ? named(((SqlCall) first).<SqlNode>operand(1))
                                    : Optional.of(of(((SqlCall) first).operand(0), "", 0, Compatibility.POSTGRESQL)));
        }
        if (CallSyntax.is(call)) {
            return Optional.of(
                    CallSyntax.read(call).name().toLowerCase(Locale.ROOT).replaceFirst("^trim$", "btrim"));
        }
        return switch (call.getKind()) {
            case ITEM, ORDER_BY, UNION, INTERSECT, EXCEPT, SCALAR_QUERY -> named(call.<SqlNode>operand(0));
            case WITH -> named(call.<SqlNode>operand(1));
            case EXISTS, ROW -> Optional.of(call.getKind().lowerName);
            default -> Optional.empty();
        };
    }

    private static Optional<String> named(Extension extension) {
        if (extension instanceof Extension.Cast cast) {
            return named(cast.operand());
        }
        if (extension instanceof Extension.Slice slice) {
            return named(slice.array());
        }
        if (extension instanceof Extension.Member member) {
            return Optional.of(Compatibility.POSTGRESQL.folded(member.field()).text());
        }
        if (extension instanceof Extension.Array || extension instanceof Extension.ArrayOf) {
            return Optional.of("array");
        }
        return extension instanceof Extension.AtTimeZone
                ? Optional.of("timezone")
                : Optional.of("overlaps")
                        .filter(_name -> extension instanceof Extension.Infix infix
                                && infix.symbol().equals("OVERLAPS"));
    }

    /** The name that counts if there is no other: that of a type, or of CASE. */
    private static Optional<String> weak(SqlNode node) {
        if (node instanceof SqlCase) {
            return Optional.of("case");
        }
        return Syntax.extension(node).flatMap(extension -> {
            if (extension instanceof Extension.Cast cast) {
                String type = cast.spelling().replace("[]", "");
                return Optional.of(TYPES.getOrDefault(type, type));
            }
            return Optional.of("interval")
                    .filter(_name -> extension instanceof Extension.IntervalText
                            || extension instanceof Extension.IntervalFields);
        });
    }
}
