package dev.mullion.integration.differential.model;

import com.google.common.collect.Iterables;
import dev.mullion.integration.differential.model.Expression.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a relation as SQL the way a person would, in as few SELECTs as its steps allow. */
final class SqlText {
    /** A key that is a bare number would be read as a position in the select list. */
    private static final Pattern NUMBER = Pattern.compile("\\(?-?[\\d.E-]+\\)?");

    private final String source;
    private final boolean forPostgreSql;
    private int derivedTables;

    /** One SELECT, which takes steps until one needs a clause that SQL runs earlier than those it has. */
    private final class Block {
        final Map<String, String> outer;
        final Map<String, String> texts;
        final Set<String> computed = new HashSet<>();
        final Set<String> windowed = new HashSet<>();
        final List<String> where = new ArrayList<>();
        final List<String> having = new ArrayList<>();
        final List<String> windows = new ArrayList<>();
        final List<String> qualify = new ArrayList<>();
        final String from;
        List<Column> columns;
        Optional<String> grouping = Optional.empty();
        Optional<Relation.Sorted> sorted = Optional.empty();
        boolean distinct;

        Block(String from, List<Column> columns, Map<String, String> outer) {
            this.from = from;
            this.columns = columns;
            this.outer = outer;
            this.texts = new HashMap<>(outer);
        }

        ExpressionText writer() {
            return new ExpressionText(texts, rows -> block(rows, texts).sql(), forPostgreSql);
        }

        boolean isClosed() {
            return distinct || sorted.isPresent();
        }

        boolean hasWindows() {
            return !windowed.isEmpty() || !qualify.isEmpty();
        }

        boolean isPlain() {
            return !isClosed() && !hasWindows() && grouping.isEmpty();
        }

        boolean takes(Object part) {
            return isPlain() || (!isClosed() && Parts.within(part).noneMatch(Relation.class::isInstance));
        }

        boolean readsWindow(Object part) {
            return Parts.within(part)
                    .anyMatch(each -> each instanceof Column column && windowed.contains(column.name()));
        }

        boolean takesWindow(Object part) {
            return takes(part) && qualify.isEmpty() && !readsWindow(part);
        }

        Block derivedUnless(boolean fits) {
            return fits ? this : derived(sql(), columns, outer);
        }

        String sql() {
            return sql(columns.stream().map(Column::name).toList());
        }

        String sql(List<String> labels) {
            String items = IntStream.range(0, labels.size())
                    .mapToObj(place -> writer().of(columns.get(place)) + " AS " + labels.get(place))
                    .collect(Collectors.joining(", "));
            return "SELECT " + (distinct ? "DISTINCT " : "") + items + " FROM " + from
                    + clause(" WHERE ", " AND ", where)
                    + grouping.orElse("")
                    + clause(" HAVING ", " AND ", having)
                    + clause(" WINDOW ", ", ", windows)
                    + clause(" QUALIFY ", " AND ", qualify)
                    + sorted.map(this::ending).orElse("");
        }

        String ending(Relation.Sorted sort) {
            List<String> keys = sort.order().stream()
                    .filter(key -> !NUMBER.matcher(writer().of(key.column())).matches())
                    .map(key -> key.sql(
                            columns.contains(key.column()) ? key.column().name() : writer().of(key.column())))
                    .toList();
            return clause(" ORDER BY ", ", ", keys)
                    + sort.limit().map(limit -> " LIMIT " + limit).orElse("")
                    + sort.offset().map(offset -> " OFFSET " + offset).orElse("");
        }
    }

    SqlText(String source, boolean forPostgreSql) {
        this.source = source;
        this.forPostgreSql = forPostgreSql;
    }

    private String sourceOf(Relation.Stored table) {
        String[] choices = source.split(" ", -1);
        return choices[Math.floorMod(table.alias().hashCode(), choices.length)];
    }

    String query(Relation relation) {
        return block(relation, Map.of()).sql();
    }

    private Block block(Relation relation, Map<String, String> outer) {
        if (relation instanceof Relation.Stored stored) {
            Block block = new Block(
                    sourceOf(stored) + "." + stored.table().tableName() + " " + stored.alias(),
                    stored.columns(),
                    outer);
            stored.columns()
                    .forEach(column ->
                            block.texts.put(column.name(), column.name().replace('_', '.')));
            return block;
        }
        if (relation instanceof Relation.Joined joined) {
            return join(joined, outer);
        }
        if (relation instanceof Relation.Lateral lateral) {
            Block left = block(lateral.left(), outer).derivedUnless(lateral.left() instanceof Relation.Stored);
            Block right = block(lateral.right(), left.texts).derivedUnless(false);
            Block block = new Block(
                    left.from
                            + (lateral.keepsAll()
                                    ? " LEFT JOIN LATERAL " + right.from + " ON TRUE"
                                    : " CROSS JOIN LATERAL " + right.from),
                    lateral.columns(),
                    outer);
            block.texts.putAll(right.texts);
            return block;
        }
        if (relation instanceof Relation.Walk walk) {
            return derived(recursion(walk, outer), walk.columns(), outer);
        }
        if (relation instanceof Relation.Firsts firsts) {
            Block input = block(firsts.input(), outer).derivedUnless(firsts.input() instanceof Relation.Stored);
            String keys = input.writer().list(firsts.keys());
            return derived(
                    input.sql().replaceFirst("SELECT", Matcher.quoteReplacement("SELECT DISTINCT ON (" + keys + ")"))
                            + " ORDER BY " + keys + ", " + input.writer().keys(firsts.order()),
                    firsts.columns(),
                    outer);
        }
        if (relation instanceof Relation.Combined combined) {
            String left = side(combined, combined.left(), Relation.Aligned::left, outer);
            String right = side(combined, combined.right(), Relation.Aligned::right, outer);
            String operator = " " + combined.combination() + (combined.all() ? " ALL " : " ");
            return derived(left + operator + right, combined.columns(), outer);
        }
        if (forPostgreSql && relation instanceof Relation.Top top) {
            Relation numbered = new Relation.Windowed(
                    top.input(),
                    "place" + ++derivedTables,
                    Measure.of(Measure.Name.ROW_NUMBER),
                    top.partition(),
                    top.order(),
                    Optional.empty(),
                    false);
            Expression early = Expression.Call.of(
                    Operation.AT_MOST,
                    Type.BOOLEAN,
                    Iterables.getLast(numbered.columns()),
                    Expression.Literal.of(top.count()));
            return block(new Relation.Chosen(new Relation.Where(numbered, early), top.columns(), false), outer);
        }
        Relation.Step step = (Relation.Step) relation;
        Block block = step(step, block(step.input(), outer));
        block.columns = step.columns();
        return block;
    }

    private String recursion(Relation.Walk walk, Map<String, String> outer) {
        String node = walk.columns().get(0).name();
        String depth = walk.columns().get(1).name();
        Block start = block(walk.start(), outer).derivedUnless(walk.start() instanceof Relation.Stored);
        Block links = block(walk.links(), outer).derivedUnless(walk.links() instanceof Relation.Stored);
        links.texts.put(node, node);
        return "WITH RECURSIVE " + walk.name() + " (" + node + ", " + depth + ") AS (SELECT "
                + start.writer().of(walk.first()) + ", 0 FROM " + start.from + (walk.all() ? " UNION ALL" : " UNION")
                + " SELECT " + links.writer().of(walk.to()) + ", " + depth + " + 1 FROM " + walk.name() + " JOIN "
                + links.from + " ON " + links.writer().of(walk.link()) + " WHERE " + depth + " < " + Relation.Walk.STEPS
                + ") SELECT * FROM " + walk.name();
    }

    private Block step(Relation.Step step, Block input) {
        if (step instanceof Relation.Where where) {
            Block block = input.derivedUnless(input.takes(where.condition()) && !(forPostgreSql && input.hasWindows()));
            (block.hasWindows() ? block.qualify : block.grouping.isPresent() ? block.having : block.where)
                    .add(block.writer().of(where.condition()));
            return block;
        }
        if (step instanceof Relation.Extended extended) {
            Block block = input.derivedUnless(input.takes(extended.value()));
            block.texts.put(extended.name(), block.writer().of(extended.value()));
            (block.readsWindow(extended.value()) ? block.windowed : block.computed).add(extended.name());
            return block;
        }
        if (step instanceof Relation.Windowed windowed) {
            return window(windowed, input);
        }
        if (step instanceof Relation.Top top) {
            Block block = input.derivedUnless(input.takesWindow(List.of(top.partition(), top.order())));
            String window = window(block.writer(), top.partition(), top.order(), Optional.empty());
            block.qualify.add("ROW_NUMBER() OVER " + window + " <= " + top.count());
            return block;
        }
        if (step instanceof Relation.Grouped grouped) {
            return group(grouped, input);
        }
        if (step instanceof Relation.Chosen chosen) {
            // Without its aggregates in the select list, a SELECT with no GROUP BY would not be grouped at all.
            boolean whole = input.grouping.filter(String::isEmpty).isPresent() && input.columns.size() > 1;
            Block block = input.derivedUnless(!whole && !input.distinct && !(chosen.distinct() && input.isClosed()));
            block.distinct = chosen.distinct();
            return block;
        }
        if (step instanceof Relation.Sorted sorted) {
            Block block = input.derivedUnless(input.sorted.isEmpty());
            block.sorted = Optional.of(sorted);
            return block;
        }
        return input.derivedUnless(false);
    }

    private Block window(Relation.Windowed step, Block input) {
        Block block = input.derivedUnless(input.takesWindow(List.of(step.measure(), step.partition(), step.order())));
        String window = window(block.writer(), step.partition(), step.order(), step.frame());
        if (step.named()) {
            block.windows.add("over_" + step.name() + " AS " + window);
            window = "over_" + step.name();
        }
        block.texts.put(step.name(), block.writer().of(step.measure(), " OVER " + window));
        block.windowed.add(step.name());
        return block;
    }

    private static String window(
            ExpressionText writer, List<Column> partition, List<Key> order, Optional<Frame> frame) {
        String text = (partition.isEmpty() ? "" : " PARTITION BY " + writer.list(partition))
                + (order.isEmpty() ? "" : " ORDER BY " + writer.keys(order))
                + frame.map(each -> " " + each.sql()).orElse("");
        return "(" + text.strip() + ")";
    }

    private Block group(Relation.Grouped step, Block input) {
        // In grouping sets, an expression that looks like a computed key would be taken for that key.
        boolean awkward = step.keys().stream()
                .filter(key -> input.computed.contains(key.name()))
                .map(input.writer()::of)
                .anyMatch(key -> step.sets() != Relation.Sets.ONE
                        || key.contains("SELECT")
                        || NUMBER.matcher(key).matches());
        Block block = input.derivedUnless(input.isPlain() && !awkward);
        ExpressionText writer = block.writer();
        String keys = writer.list(step.keys());
        String sets = switch (step.sets()) {
            case ONE -> keys;
            case ROLLUP, CUBE -> step.sets() + " (" + keys + ")";
            case EACH_ALONE ->
                step.keys().stream().map(writer::of).collect(Collectors.joining("), (", "GROUPING SETS ((", "))"));
        };
        block.grouping = Optional.of(step.keys().isEmpty() ? "" : " GROUP BY " + sets);
        step.aggregates().forEach(each -> block.texts.put(each.name(), writer.of(each.measure())));
        step.mask().ifPresent(name -> block.texts.put(name, "GROUPING(" + keys + ")"));
        return block;
    }

    private Block join(Relation.Joined joined, Map<String, String> outer) {
        Block left = block(joined.left(), outer);
        left = left.derivedUnless(left.isPlain() && left.where.isEmpty() && left.computed.isEmpty());
        Block right = block(joined.right(), outer).derivedUnless(joined.right() instanceof Relation.Stored);
        Map<String, String> texts = new HashMap<>(left.texts);
        texts.putAll(right.texts);
        String condition =
                new ExpressionText(texts, rows -> block(rows, texts).sql(), forPostgreSql).of(joined.condition());
        boolean cross = joined.pairing() == Relation.Pairing.CROSS;
        String from = left.from + " " + joined.pairing() + " JOIN " + right.from + (cross ? "" : " ON " + condition);
        Block block = new Block(from, joined.columns(), outer);
        block.texts.putAll(texts);
        if (cross) {
            block.where.add(condition);
        }
        return block;
    }

    private String side(
            Relation.Combined combined,
            Relation rows,
            Function<Relation.Aligned, Column> own,
            Map<String, String> outer) {
        Block block = block(rows, outer);
        block = block.derivedUnless(block.isPlain());
        block.columns = combined.aligned().stream().map(own).toList();
        return block.sql(combined.aligned().stream().map(Relation.Aligned::name).toList());
    }

    private Block derived(String query, List<Column> columns, Map<String, String> outer) {
        String alias = "q" + ++derivedTables;
        Block block = new Block("(" + query + ") " + alias, columns, outer);
        columns.forEach(column -> block.texts.put(column.name(), alias + "." + column.name()));
        return block;
    }

    private static String clause(String keyword, String separator, List<String> parts) {
        return parts.isEmpty() ? "" : keyword + String.join(separator, parts);
    }
}
