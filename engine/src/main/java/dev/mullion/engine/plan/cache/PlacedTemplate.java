package dev.mullion.engine.plan.cache;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.KeyedText;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Slot;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * How a cached query over one table ran when its source took all of it, with the text that was sent. It serves the same
 * constants again, and any other whole number that a column must equal, as in a look-up by key. Threads share it, so it is only ever read.
 *
 * @param fixed the constants that must be the same
 * @param pieces the text around the numbers
 * @param numbers the slot of the number that follows each piece but the last
 */
record PlacedTemplate(
        PhysicalPlan plan,
        Step.SourceRead read,
        Profile profile,
        Map<Integer, RexNode> fixed,
        List<String> pieces,
        List<Integer> numbers) {
    /** A slot's number is found in the text by being this less the slot's own. */
    private static final int GREATEST = Integer.MAX_VALUE;

    private static final Pattern MARK = Pattern.compile("21474836[0-4][0-9]");
    private static final int MOST_SLOTS = 40;

    /** The plan must be the one that the template's copy with those constants was given, without weighing. */
    static Optional<PlacedTemplate> of(
            PlanTemplate template, Map<Integer, RexNode> constants, RelNode copy, PhysicalPlan plan, QueryScope scope) {
        if (!(plan.root() instanceof Step.SourceRead read)
                || !read.operator().plan().equals(copy)
                || read.split().isPresent()
                || read.fragment()
                        .reworded(KeyedText.of(read.fragment().text()))
                        .isEmpty()) {
            return Optional.empty();
        }
        SourceConvention source = read.operator().convention();
        Set<Integer> open = constants.size() > MOST_SLOTS ? Set.of() : keySlots(template.plan());
        Map<Integer, RexNode> fixed = Map.copyOf(Maps.filterKeys(constants, slot -> !open.contains(slot)));
        Function<IntUnaryOperator, Map<Integer, RexNode>> having = number -> {
            Map<Integer, RexNode> values = new HashMap<>(constants);
            values.replaceAll(
                    (slot, constant) -> open.contains(slot) ? whole(number.applyAsInt(slot), constant) : constant);
            return values;
        };
        Function<Map<Integer, RexNode>, Optional<String>> written = values ->
                source.translate(template.fill(values), scope).streamed().map(Fragment::text);

        // What the writer makes of a number changes only past some size, so the least and the greatest speak for those
        // between.
        Map<Integer, RexNode> least = having.apply(slot -> slot);
        return written.apply(having.apply(slot -> GREATEST - slot))
                .map(text -> new PlacedTemplate(
                        plan,
                        read,
                        source.profile(),
                        fixed,
                        Splitter.on(MARK).splitToList(text),
                        MARK.matcher(text)
                                .results()
                                .map(mark -> (int) (GREATEST - Long.parseLong(mark.group())))
                                .toList()))
                .filter(made -> Set.copyOf(made.numbers()).equals(open)
                        && made.text(least).isPresent()
                        && made.text(least).map(KeyedText::text).equals(written.apply(least))
                        && made.text(constants)
                                .map(KeyedText::text)
                                .equals(Optional.of(read.fragment().text())));
    }

    /** The plan for other constants, if they are among those that it serves. Its operators still show the first ones. */
    @SuppressWarnings("ReferenceEquality")
    Optional<PhysicalPlan> with(Map<Integer, RexNode> constants) {
        return read.operator().convention().profile() != profile
                ? Optional.empty()
                : text(constants)
                        .flatMap(read.fragment()::reworded)
                        .map(fragment -> new PhysicalPlan(
                                plan.placement(),
                                plan.shared(),
                                new Step.SourceRead(
                                        read.operator(), fragment, read.split(), read.when(), read.narrowing()),
                                plan.connections(),
                                plan.endless()));
    }

    private Optional<KeyedText> text(Map<Integer, RexNode> constants) {
        if (!constants.entrySet().containsAll(fixed.entrySet())) {
            return Optional.empty();
        }
        List<Long> keys = new ArrayList<>();
        for (int slot : numbers) {
            if (!(Constant.value(Objects.requireNonNull(constants.get(slot))) instanceof Number number)
                    || number.longValue() < 0
                    || number.longValue() > GREATEST) {
                return Optional.empty();
            }
            keys.add(number.longValue());
        }
        return Optional.of(new KeyedText(pieces, keys));
    }

    /** The integer slots that stand only in equalities, whose estimates are the same for every value. */
    private static Set<Integer> keySlots(RelNode plan) {
        Set<Integer> equal = new HashSet<>();
        Set<Integer> other = new HashSet<>();
        Plans.operators(plan).stream()
                .flatMap(Plans::parts)
                .forEach(call -> Expressions.operands(call)
                        .forEach(operand -> Slot.number(operand)
                                .ifPresent(
                                        (Expressions.is(call, Form.EQUALS)
                                                                && Kind.of(operand.getType())
                                                                        .isInteger()
                                                        ? equal
                                                        : other)::add)));
        return Set.copyOf(Sets.difference(equal, other));
    }

    private static RexNode whole(int number, RexNode like) {
        return Kind.of(like.getType()) == Kind.INTEGER
                ? Constant.of(number, like.getType())
                : Constant.of((long) number, like.getType());
    }
}
