package dev.mullion.engine.language.bind;

import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.TimeWindows;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds the functions in FROM that take a table: TUMBLE, HOP and APPENDS. */
record TableFunctions(Environment environment) {
    private static final String CHANGE_TIMESTAMP = "_CHANGE_TIMESTAMP";
    private static final List<String> EDGES = List.of("window_start", "window_end");

    /** Empty if the node is no call of one of them. */
    Optional<Relation> bind(SqlNode node) {
        return plainCall(node).flatMap(call -> switch (call.upperName()) {
            case "TUMBLE" -> Optional.of(windows(call, 1, "(TABLE t, column, size [, zone])"));
            case "HOP" -> Optional.of(windows(call, 2, "(TABLE t, column, slide, size [, zone])"));
            case "APPENDS" -> Optional.of(appends(call));
            default -> Optional.empty();
        });
    }

    private static Optional<CallSyntax> plainCall(SqlNode node) {
        return node instanceof SqlCall call && call.getKind() == SqlKind.OTHER_FUNCTION
                ? Optional.of(CallSyntax.read(call)).filter(CallSyntax::isPlain)
                : Optional.empty();
    }

    private Relation windows(CallSyntax call, int lengths, String signature) {
        List<SqlNode> operands = call.operands();
        String name = call.upperName();
        if (operands.size() < 2 + lengths || operands.size() > 3 + lengths) {
            throw ErrorCode.INVALID_ARGUMENT.error(name + " takes " + signature);
        }
        environment.binding().size().addRelation();
        Relation input = table(operands.get(0), name);
        Field time = BindErrors.placed(operands.get(1), () -> timeColumn(input, operands.get(1), name));
        for (String edge : EDGES) {
            if (!new Name(edge, false).matches(input.visible(), Field::name).isEmpty()) {
                throw ErrorCode.DUPLICATE_NAME.error(
                        name + " adds " + edge + ", which its table has already; rename that");
            }
        }
        String zone = operands.size() == 2 + lengths
                ? ""
                : constants().text(constant(operands.get(2 + lengths), name), name + "'s zone");
        TimeWindows windows = TimeWindows.of(
                length(operands.get(2), name),
                length(operands.get(1 + lengths), name),
                zone.isEmpty() ? "UTC" : zone,
                Kind.of(time.type()));
        return withEdges(input, time, windows);
    }

    private Relation withEdges(Relation input, Field time, TimeWindows windows) {
        RelNode rows = input.plan();
        RexNode back = windows.back(0);
        RexNode last = windows.last(time.reference());
        if (windows.overlap() > 1) {
            // Computed before the rows are repeated, so that a source can group by it.
            Projection bucketed = new Projection(rows);
            last = new RexInputRef(bucketed.column(last), last.getType());
            rows = bucketed.plan();
            List<List<@Nullable Object>> distances = LongStream.range(0, windows.overlap())
                    .mapToObj(count -> Collections.<@Nullable Object>singletonList(Constant.value(windows.back(count))))
                    .toList();
            RelDataType type = Plans.rowType(List.of("hop"), List.of(back.getType()));
            RelNode hops = new InlineRows(rows.getCluster(), "hops", type, distances);
            rows = Plans.join(rows, hops, JoinRelType.INNER, Plans.condition(List.of()));
            back = Expressions.lastColumn(rows);
        }
        List<RexNode> values = new ArrayList<>(Expressions.columns(input.plan()));
        values.addAll(windows.edges(last, back, Kind.of(time.type())));
        List<String> names = new ArrayList<>(input.plan().getRowType().getFieldNames());
        names.addAll(EDGES);
        rows = Plans.project(rows, values, names);
        List<RexNode> conditions = new ArrayList<>(List.of(Expressions.test(Form.IS_NOT_NULL, time.reference())));
        if (windows.size() % windows.slide() != 0) {
            conditions.add(Expressions.test(Form.LESS, time.reference(), Expressions.column(rows, input.width() + 1)));
        }
        rows = Plans.filter(rows, conditions);
        List<Field> fields = new ArrayList<>(input.visible());
        List<String> qualifier = time.qualifier();
        for (String edge : EDGES) {
            fields.add(new Field(edge, input.width() + EDGES.indexOf(edge), time.type()).qualified(qualifier));
        }
        return new Relation(
                environment.binding().isContinuous() ? new TumbledRows(rows, time.column(), windows) : rows, fields);
    }

    private Relation table(SqlNode node, String function) {
        if (node instanceof SqlIdentifier || SubqueryBinder.isQuery(node)) {
            return new FromBinder(environment).bind(node);
        }
        return BindErrors.placed(
                node,
                () -> bind(node)
                        .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error(
                                function + " reads TABLE and a name, or a query in parentheses")));
    }

    private Field timeColumn(Relation input, SqlNode written, String function) {
        SqlNode node = plainCall(written)
                .filter(call ->
                        call.upperName().equals("DESCRIPTOR") && call.operands().size() == 1)
                .map(call -> call.operands().get(0))
                .orElse(written);
        Name name;
        if (node instanceof SqlCharStringLiteral text) {
            name = new Name(text.getValueAs(String.class), false);
        } else if (node instanceof SqlIdentifier identifier && identifier.isSimple()) {
            name = Syntax.name(identifier);
        } else {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    function + " needs the name of a column, as 'ts', \"ts\" or DESCRIPTOR(ts)");
        }
        return timestamp(new ColumnScope(environment, input).field(name), function);
    }

    private static Field timestamp(Field field, String reader) {
        Kind kind = Kind.of(field.type());
        if (kind != Kind.TIMESTAMP && kind != Kind.INSTANT) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    reader + " needs a timestamp column, and " + field.name() + " is " + Types.name(field.type()));
        }
        return field;
    }

    /** Months, days and microseconds; one day while a parameter has no value. */
    private List<Long> length(SqlNode node, String function) {
        String what = function + "'s length";
        return BindErrors.placed(node, () -> {
            Operand.Interval interval = constants().interval(constant(node, function), what);
            List<Long> parts = Stream.of(interval.months(), interval.days(), interval.micros())
                    .flatMap(part -> constants().value(part, what).stream())
                    .map(part -> ((Number) part).longValue())
                    .toList();
            return parts.size() == 3 ? parts : List.of(0L, 1L, 0L);
        });
    }

    private Relation appends(CallSyntax call) {
        List<SqlNode> operands = call.operands();
        if (!environment.binding().isContinuous()) {
            throw ErrorCode.ENDLESS_INPUT.error(
                    "APPENDS(TABLE t) never ends, so it stands only in a SELECT of its own or in CREATE CONTINUOUS"
                            + " QUERY; for a view, a rollup or EXPLAIN, name the table itself");
        }
        if (operands.isEmpty() || operands.size() > 2 || !(operands.get(0) instanceof SqlIdentifier name)) {
            throw ErrorCode.INVALID_ARGUMENT.error("APPENDS takes (TABLE name [, start])");
        }
        Relation rows = new FromBinder(environment).bind(name);
        if (storedTable(name) instanceof GuardedTable) {
            throw BindErrors.at(
                    name,
                    ErrorCode.PERMISSION_DENIED,
                    "APPENDS cannot read a table under a policy, as its progress would tell of the hidden rows");
        }
        if (!(rows.plan() instanceof Scan scan) || !scan.table().equals(storedTable(name))) {
            throw BindErrors.at(
                    name, ErrorCode.INVALID_ARGUMENT, "APPENDS reads a table of a source, not a view or a WITH table");
        }
        Field time = BindErrors.placed(name, () -> changeTime(scan.table(), rows));
        Optional<Object> start = operands.size() == 1
                ? Optional.empty()
                : BindErrors.placed(operands.get(1), () -> start(operands.get(1), time.type()));
        List<Field> fields = new ArrayList<>(rows.fields());
        if (!time.name().equalsIgnoreCase(CHANGE_TIMESTAMP)) {
            fields.add(new Field(CHANGE_TIMESTAMP, time.column(), time.type()).qualified(time.qualifier()));
        }
        return new Relation(new AppendedRows(scan, time.column(), start), fields);
    }

    /** What the name was found to be in the catalog; null if it was never looked for there. */
    private @Nullable SourceTable storedTable(SqlIdentifier name) {
        return environment.binding().reads().tables().get(Syntax.names(name));
    }

    private Field changeTime(SourceTable table, Relation rows) {
        String column = environment
                .binding()
                .context()
                .catalog()
                .source(table.source())
                .changeTime(table.schema(), table.name())
                .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error(
                        "APPENDS needs to know when each row of " + table.name() + " was added; name that column in the"
                                + " config of source " + table.source() + ", as tables: {" + table.name()
                                + ": {change_time: column}}"));
        List<Field> found = new Name(column, false).matches(rows.fields(), Field::name);
        if (found.size() != 1) {
            throw ErrorCode.UNKNOWN_COLUMN.error("change_time names " + column + ", which is no column of "
                    + table.name() + Suggestions.didYouMean(column, rows.names()));
        }
        return timestamp(found.get(0), "change_time");
    }

    private Optional<Object> start(SqlNode node, RelDataType type) {
        String what = "the start of APPENDS";
        Operand operand = constant(node, "APPENDS");
        if (operand.equals(Operand.NULL)) {
            return Optional.empty();
        }
        Optional<Object> start = constants().value(environment.functions().coerce(operand, type, what), what);
        if (start.filter(Values::isInfinite).isPresent()) {
            throw ErrorCode.INVALID_ARGUMENT.error(what + " must be finite; leave it out to read all");
        }
        return start;
    }

    private Operand constant(SqlNode node, String function) {
        return new ExpressionBinder(new ColumnScope(environment, List.of()), function).bind(node);
    }

    private PlanConstants constants() {
        return environment.binding().constants();
    }
}
