package dev.mullion.engine.value.routine;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.mullion.engine.value.NestedCasts;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.plan.type.Types;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** The functions of PostgreSQL's catalog that read none of its tables. */
public final class CatalogRoutines {
    /** The words that PostgreSQL takes for a name only in quotes. */
    private static final List<String> RESERVED = Splitter.on(' ')
            .splitToList(
                    "all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case cast char character"
                            + " check coalesce collate collation column concurrently constraint create cross current_catalog current_date current_role"
                            + " current_schema current_time current_timestamp current_user dec decimal default deferrable desc distinct do else end except"
                            + " exists extract false fetch float for foreign freeze from full grant greatest group grouping having ilike in initially inner"
                            + " inout int integer intersect interval into is isnull join lateral leading least left like limit localtime localtimestamp"
                            + " national natural nchar none normalize not notnull null nullif numeric offset on only or order out outer overlaps overlay"
                            + " placing position precision primary real references returning right row select session_user setof similar smallint some"
                            + " substring symmetric table tablesample then time timestamp to trailing treat trim true union unique user using values varchar"
                            + " variadic verbose when where window with");

    private static final Pattern BARE = Pattern.compile("[a-z_][a-z0-9_]*");
    private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|([^\\s.\"]++)");

    private CatalogRoutines() {}

    /** The name as a query must write it. */
    public static String quoted(String name) {
        return BARE.matcher(name).matches() && Collections.binarySearch(RESERVED, name) < 0
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }

    static void addTo(RoutineTable table) {
        table.add("_QUOTE_IDENT", "(text)", Types.TEXT, call -> quoted(call.text(0)));
        table.add(
                "_NAME_PARTS",
                "(text)",
                RoutineTable.TEXTS,
                call -> RoutineCall.array(PART.matcher(call.text(0))
                        .results()
                        .map(part -> RoutineCall.string(
                                part.group(1) == null
                                        ? Ascii.toLowerCase(part.group(2))
                                        : part.group(1).replace("\"\"", "\"")))));
        table.add(
                "_RESERVED_WORDS",
                "(text)",
                RoutineTable.TEXTS,
                _call -> RoutineCall.array(RESERVED.stream().map(RoutineCall::string)));
        table.add(
                "_FORMAT_TYPE",
                "(integer, integer)",
                Types.TEXT,
                call -> PostgreSqlType.format((int) call.whole(0), (int) call.whole(1)));
        table.add(
                "_TYPE_OID",
                "(text)",
                Types.INTEGER,
                call -> PostgreSqlType.oidNamed(call.text(0)).orElse(null));
        table.takingNulls()
                .add(
                        "_TYPE_OF",
                        "(value)",
                        Types.INTEGER,
                        call -> PostgreSqlType.oidOf(call.types().get(0)));
        table.add(
                "_NUMBERED",
                "(array)",
                types -> Types.array(numbered(Types.element(types.get(0)))),
                call -> RoutineCall.array(Streams.mapWithIndex(
                        call.items(0).stream(),
                        (item, index) -> NestedCasts.row(
                                Types.element(call.type()),
                                List.of(item, NestedElements.write((int) index + 1, Types.INTEGER))))));
    }

    private static RelDataType numbered(RelDataType element) {
        return Types.row(List.of("x", "n"), List.of(element, Types.INTEGER));
    }
}
