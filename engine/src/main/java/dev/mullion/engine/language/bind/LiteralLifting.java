package dev.mullion.engine.language.bind;

import com.google.common.collect.Maps;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.QueryShape;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Slot;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Lifts inputs out of one statement as it is planned, so that its plan can serve other values. Only an input that WHERE
 * or ON compares with a column is lifted. Its constant becomes a {@link Slot}. Used by one thread.
 */
public final class LiteralLifting {
    private final StatementInputs inputs;
    private final Set<SqlNode> conditions;
    private final Map<Position, Integer> literalAt = new HashMap<>();
    private final List<InputTest> tests = new ArrayList<>();
    private final Map<RexNode, RexNode> slotOf = new HashMap<>();
    private final Map<Integer, RexNode> constants = new HashMap<>();
    private final BitSet declined = new BitSet();

    /** The inputs of a statement that another of its shape may have other values for. Immutable. */
    public static final class Lifted {
        private final List<InputTest> tests;
        private final Set<Integer> free;

        private Lifted(List<InputTest> tests, Set<Integer> free) {
            this.tests = List.copyOf(tests);
            this.free = Set.copyOf(free);
        }

        /** Their numbers among the {@link StatementInputs}. */
        public Set<Integer> free() {
            return free;
        }

        /** The constant for each slot; empty if these inputs need another plan, or are wrong. */
        public Optional<Map<Integer, RexNode>> constants(StatementInputs inputs, ZoneId zone) {
            Functions functions = new Functions(zone, Instant.EPOCH);
            Map<Integer, RexNode> slots = new HashMap<>();
            try {
                return tests.stream().allMatch(test -> test.fill(slots, inputs, functions)) && !functions.readsClock()
                        ? Optional.of(slots)
                        : Optional.empty();
            } catch (MullionException reportedByBinding) {
                return Optional.empty();
            }
        }
    }

    public LiteralLifting(SqlNode query, StatementInputs inputs) {
        this.inputs = inputs;
        this.conditions = LiftableConditions.of(query);
        inputs.literals().forEach(literal -> literalAt.put(literal.position(), literalAt.size()));
    }

    /** The constant that each slot stands for in this statement. */
    public Map<Integer, RexNode> constants() {
        return Map.copyOf(constants);
    }

    /** The constants of the tests that pass, by slot. A plan that is rewritten with them in place holds for them alone. */
    public Map<Integer, RexNode> constants(Predicate<RexNode> chosen) {
        Set<Integer> slots = tests.stream()
                .map(InputTest::bound)
                .filter(chosen)
                .flatMap(LiteralLifting::slots)
                .collect(Collectors.toSet());
        return Map.copyOf(Maps.filterKeys(constants, slots::contains));
    }

    /** What is lifted out of a plan in which these slots have been filled for good. */
    public Lifted without(Set<Integer> filled) {
        BitSet free = new BitSet();
        BitSet fixed = (BitSet) declined.clone();
        tests.forEach(test -> note(test.parts(), slots(test.bound()).anyMatch(filled::contains) ? fixed : free));
        free.andNot(fixed);
        return new Lifted(tests, free.stream().boxed().collect(Collectors.toSet()));
    }

    private static Stream<Integer> slots(RexNode test) {
        return Expressions.parts(test).stream()
                .flatMapToInt(part -> Slot.number(part).stream())
                .boxed();
    }

    /** What a call was bound as, with slots for its constants if it is a test whose inputs can be lifted. */
    Operand lift(SqlCall call, Operand bound, ExpressionBinder binder) {
        Optional<Operator> operator = conditions.contains(call) ? operator(call) : Optional.empty();
        Optional<List<InputTest.Part>> parts = operator.flatMap(_operator -> parts(call, binder));
        if (parts.isEmpty()) {
            return bound;
        }
        RexNode test = InputTest.bind(operator.orElseThrow(), parts.get(), inputs, binder.functions());
        // A name may mean a constant or an outer value in one use of a WITH table, and a column in another.
        boolean plain = parts.get().stream()
                        .allMatch(part -> !(part instanceof InputTest.Column column)
                                || (column.column() instanceof Operand.Typed typed
                                        && typed.node() instanceof RexInputRef))
                && !Expressions.has(test, part -> Constant.is(part) && Constant.value(part) == null);
        if (!plain || !Operand.of(test).equals(bound)) {
            note(parts.get(), declined);
            return bound;
        }
        RexNode slotted = test.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall part) {
                return Constant.is(part)
                        ? slotOf.computeIfAbsent(part, LiteralLifting.this::newSlot)
                        : super.visitCall(part);
            }
        });
        tests.add(new InputTest(
                operator.get(), parts.get(), slotted, binder.environment().compatibility()));
        return Operand.of(slotted);
    }

    private RexNode newSlot(RexNode constant) {
        int slot = constants.size();
        constants.put(slot, constant);
        return Slot.of(slot, constant.getType());
    }

    private static void note(List<InputTest.Part> parts, BitSet indexes) {
        for (InputTest.Part part : parts) {
            if (part instanceof InputTest.Input input) {
                indexes.set(input.index());
            }
        }
    }

    private static Optional<Operator> operator(SqlCall call) {
        if (call.getOperator().equals(SqlStdOperatorTable.BETWEEN)) {
            return Optional.of(Operator.BETWEEN);
        }
        return call.getKind() == SqlKind.IN ? Optional.of(Operator.IN) : OperatorBinder.comparison(call.getKind());
    }

    /** Empty unless the operands are one name, and inputs. */
    private Optional<List<InputTest.Part>> parts(SqlCall call, ExpressionBinder binder) {
        List<SqlNode> operands = call.getOperandList().stream()
                .flatMap(operand -> operand instanceof SqlNodeList list ? list.getList().stream() : Stream.of(operand))
                .toList();
        if (operands.stream().filter(SqlIdentifier.class::isInstance).count() != 1
                || !operands.stream()
                        .allMatch(operand -> operand instanceof SqlIdentifier
                                || input(operand).isPresent())) {
            return Optional.empty();
        }
        return Optional.of(operands.stream()
                .<InputTest.Part>map(operand -> operand instanceof SqlIdentifier
                        ? new InputTest.Column(binder.bind(operand))
                        : input(operand).orElseThrow())
                .toList());
    }

    private Optional<InputTest.Input> input(SqlNode node) {
        if (node instanceof SqlCall call
                && Syntax.extension(call).orElse(null) instanceof Extension.Cast cast
                && cast.mode() != Extension.Cast.Mode.LENIENT
                && !CatalogType.isReference(cast.type())
                && (cast.size().isEmpty() || !cast.type().equals(Types.TEXT))) {
            return index(cast.operand())
                    .map(index -> new InputTest.Input(index, Optional.of(ExtensionBinder.written(cast))));
        }
        return index(node).map(index -> new InputTest.Input(index, Optional.empty()));
    }

    /** A literal with a sign or in parentheses starts where no literal lexeme does. */
    private Optional<Integer> index(SqlNode node) {
        if (node instanceof SqlDynamicParam parameter) {
            return Optional.of(inputs.literals().size() + parameter.getIndex());
        }
        return Optional.ofNullable(literalAt.get(Syntax.position(node)))
                .filter(index -> spells(inputs.literals().get(index), node));
    }

    private static boolean spells(QueryShape.Literal literal, SqlNode node) {
        return literal.number()
                ? node instanceof SqlNumericLiteral number
                        && Syntax.number(number).equals(literal.text())
                : node instanceof SqlCharStringLiteral text
                        && text.getValueAs(String.class).equals(literal.text());
    }
}
