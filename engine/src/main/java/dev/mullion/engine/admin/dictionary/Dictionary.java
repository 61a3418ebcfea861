package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.ScanConvention;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** The source of {@code pg_catalog} and {@code information_schema}. Thread-safe. */
public final class Dictionary implements Source.BuiltIn {
    private static final SourceConvention CONVENTION = new ScanConvention(
            Catalog.DICTIONARY,
            Pushdown.AUTO,
            new ScanConvention.Kind("dictionary", "Mullion", "the catalog's tables are only read"));
    private static final Pattern WORD = Pattern.compile("\\w+");

    private final Listings listings = new Listings();
    private final Oids oids = new Oids();

    @Override
    public SourceSchema schemas(User user) {
        return new SourceSchema(
                name(), () -> DictionaryTable.PG_CATALOG, () -> DictionaryTable.SCHEMAS, Dictionary::tablesOf);
    }

    @Override
    public TableSchema tables(User user) {
        return tablesOf(DictionaryTable.PG_CATALOG);
    }

    @Override
    public SourceConvention convention() {
        return CONVENTION;
    }

    /**
     * The plan with rows in each of the dictionary's tables that it reads.
     *
     * @param runner runs a plan that finds which tables are worth describing
     */
    public RelNode fill(RelNode plan, Viewpoint viewpoint, Function<RelNode, BatchStream> runner) {
        if (!Plans.has(plan, DictionaryTable::isReadBy)) {
            return plan;
        }
        Inventory inventory = new Inventory(viewpoint, listings, oids, wordsAskedFor(plan));
        Map<String, Supplier<Contents<?, ?>>> known = new HashMap<>(new CatalogContents(inventory).byName());
        known.putAll(new KeyContents(inventory).byName());
        known.putAll(new StandardContents(inventory).byName());
        return new Filling(
                        inventory,
                        table -> known.getOrDefault(table.name(), () -> Contents.of(List.of()))
                                .get(),
                        runner)
                .of(plan);
    }

    @Override
    public void close() {
        listings.close();
    }

    private static TableSchema tablesOf(String schema) {
        Map<String, DictionaryTable> tables = DictionaryTable.in(schema);
        return TableSchema.of(tables.keySet(), name -> Objects.requireNonNull(tables.get(name)));
    }

    /** The words of the plan's texts, but for those that it only rules out. A source of such a name is asked about. */
    private static Set<String> wordsAskedFor(RelNode plan) {
        return Plans.operators(plan).stream()
                .flatMap(node -> Plans.expressions(node).stream())
                .flatMap(Dictionary::texts)
                .flatMap(text -> WORD.matcher(text).results().map(MatchResult::group))
                .collect(Collectors.toSet());
    }

    private static Stream<String> texts(RexNode node) {
        if (Constant.is(node) && Constant.value(node) instanceof String text) {
            return Stream.of(text);
        }
        return Expressions.is(node, Form.NOT) || Expressions.is(node, Form.NOT_EQUALS)
                ? Stream.empty()
                : Expressions.operands(node).stream().flatMap(Dictionary::texts);
    }
}
