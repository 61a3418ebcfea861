package dev.mullion.engine.language.bind;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.ParameterValue;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scans;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlDynamicParam;
import org.jspecify.annotations.Nullable;

/** What all parts of one statement share while it is bound. Used by one thread. */
final class Binding {
    private final BindContext context;
    private final Optional<LiteralLifting> lifting;
    private final boolean continuous;
    private final RelOptCluster cluster = Plans.newCluster();
    private final PlanSize size = new PlanSize();
    private final List<RelDataType> parameterTypes;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<String> definitions = new LinkedHashSet<>();
    private final Map<List<Name>, SourceTable> named = new LinkedHashMap<>();

    /** One version of each table, so that two uses cannot see different columns. */
    private final Map<TableName, SourceTable> versions = new HashMap<>();

    private final Set<List<Object>> searched = new HashSet<>();
    private final Set<TableName> whole = new HashSet<>();
    private Optional<ViewSeal> seal = Optional.empty();
    private Text text;
    private Functions functions;
    private int recursions;
    private boolean widened;
    private boolean policiesReadMore;

    /**
     * The statement or the view whose names are being bound.
     *
     * @param found the table of each name so far
     * @param sealed whether it is a sealed view or a policy, or inside one
     * @param reader the catalog of the user whose policies hold for its tables
     * @param user whom {@code current_user} means
     */
    private record Text(
            Function<List<Name>, SourceTable> tables,
            Map<List<Name>, SourceTable> found,
            boolean sealed,
            Catalog reader,
            String user) {}

    Binding(BindContext context, int parameters, Optional<LiteralLifting> lifting, boolean continuous) {
        int given = context.parameters().size();
        if (given != parameters) {
            throw ErrorCode.INVALID_PARAMETER.error("the statement has " + BindErrors.count(parameters, "parameter")
                    + " and was given " + BindErrors.count(given, "value"));
        }
        this.context = context;
        this.lifting = lifting;
        this.continuous = continuous;
        this.text = new Text(
                context.catalog()::resolve,
                named,
                false,
                context.catalog(),
                context.catalog().userName());
        this.functions = new Functions(context.zone(), context.now(), context.scales()).under(context.compatibility());
        this.parameterTypes = new ArrayList<>(Collections.nCopies(parameters, Types.TEXT));
    }

    /** A new pass that keeps what was learnt of the tables. */
    Binding again() {
        Binding next = new Binding(context, parameterTypes.size(), lifting, continuous);
        next.versions.putAll(versions);
        next.searched.addAll(searched);
        return next;
    }

    BindContext context() {
        return context;
    }

    Optional<LiteralLifting> lifting() {
        return lifting;
    }

    boolean isContinuous() {
        return continuous;
    }

    RelOptCluster cluster() {
        return cluster;
    }

    Functions functions() {
        return functions;
    }

    PlanConstants constants() {
        return new PlanConstants(this);
    }

    PlanSize size() {
        return size;
    }

    SourceTable table(List<Name> path) {
        return text.found().computeIfAbsent(path, text.tables().andThen(this::version));
    }

    /** A view or a guarded table is as its reader finds it, and inside a sealed view that is someone else. */
    private SourceTable version(SourceTable table) {
        return table instanceof View || table instanceof GuardedTable
                ? table
                : versions.computeIfAbsent(TableName.of(table), _name -> table);
    }

    /** Binds a view's query, whose names are its own. */
    Relation inside(View.Body view, Supplier<Relation> query) {
        Text outer = text;
        text = new Text(view.tables(), new HashMap<>(), outer.sealed() || view.sealed(), outer.reader(), outer.user());
        try {
            return under(view.compatibility(), query);
        } finally {
            text = outer;
        }
    }

    /**
     * Binds a policy's text, whose meaning no session may change: it has its own clock, zone, dialect and names.
     *
     * @param own the name by which the text reads the table that it guards
     */
    Relation insidePolicy(GuardedTable table, Name own, Supplier<Relation> query) {
        Text outer = text;
        Functions outerFunctions = functions;
        Catalog all = context.catalog().forPolicies();
        text = new Text(
                path -> path.equals(List.of(own)) ? table.whole() : all.resolve(path),
                new HashMap<>(),
                true,
                all,
                table.user());
        functions = new Functions(ZoneOffset.UTC, Instant.now().truncatedTo(ChronoUnit.MICROS));
        try {
            return query.get();
        } finally {
            policiesReadMore |= functions.readsClock() || text.found().size() > 1;
            text = outer;
            functions = outerFunctions;
        }
    }

    Catalog reader() {
        return text.reader();
    }

    String user() {
        return text.user();
    }

    /** Binds a text that has its own compatibility. */
    <T> T under(Compatibility compatibility, Supplier<T> step) {
        Functions outer = functions;
        functions = outer.under(compatibility);
        try {
            return step.get();
        } finally {
            functions = outer;
        }
    }

    /** A number that no other recursion of the statement has. */
    int nextRecursion() {
        return recursions++;
    }

    /** Notes that the statement reads a sealed view. The first is the outermost, whose name the user may know. */
    ViewSeal seal(String view) {
        ViewSeal own = new ViewSeal(view);
        seal = seal.or(() -> Optional.of(own));
        return own;
    }

    void readsDefinition(String name) {
        definitions.add(name);
    }

    ResolvedNames reads() {
        return new ResolvedNames(Collections.unmodifiableMap(named), List.copyOf(definitions), seal, policiesReadMore);
    }

    /** Looks, once a statement, for a field that a table's schema lacks. For the rest of this pass it reads as NULL. */
    void search(DocumentTable table, List<String> parents, Name name) {
        if (!widened && searched.add(List.of(TableName.of(table), parents, name))) {
            context.catalog().withField(table, parents, name).ifPresent(wider -> {
                versions.put(TableName.of(table), wider);
                widened = true;
            });
        }
    }

    /** Whether a table has gained a field since this pass first used it, so that its outcome does not count. */
    boolean hasWidened() {
        return widened;
    }

    /** The schema-on-read tables in use that have no columns, so that no field leads to them. */
    List<DocumentTable> emptyTables() {
        return text.found().values().stream()
                .filter(table ->
                        table instanceof DocumentTable && table.columns().isEmpty())
                .map(DocumentTable.class::cast)
                .toList();
    }

    /** Notes that these fields stand for all that their tables' documents have. */
    void wantsAll(List<Field> fields) {
        fields.stream()
                .flatMap(field -> field.document().stream())
                .filter(DocumentField::open)
                .forEach(field -> whole.add(TableName.of(field.table())));
    }

    RelNode withWholeDocuments(RelNode plan) {
        return whole.isEmpty()
                ? plan
                : Scans.replace(
                        plan,
                        scan -> scan.table() instanceof DocumentTable table && whole.contains(TableName.of(table))
                                ? scan.reading(table.whole())
                                : scan);
    }

    /** The one row, with no columns, that a SELECT without FROM reads. */
    Relation oneRow() {
        List<List<@Nullable Object>> rows = List.of(List.of());
        return Relation.of(new InlineRows(cluster, "", Plans.rowType(List.of(), List.of()), rows), List.of());
    }

    Operand parameter(SqlDynamicParam parameter) {
        int index = parameter.getIndex();
        if (index >= parameterTypes.size()) {
            throw BindErrors.at(parameter, ErrorCode.INVALID_PARAMETER, "only a query can have parameters");
        }
        return ParameterValue.operand(context.parameters().get(index), type -> parameterTypes.set(index, type));
    }

    /** Whether the statement has parameters whose values are still to come, so that its plan will not run. */
    boolean awaitsParameters() {
        return context.parameters().stream().anyMatch(ParameterValue.Awaited.class::isInstance);
    }

    List<RelDataType> parameterTypes() {
        return List.copyOf(parameterTypes);
    }

    void warn(String warning) {
        if (!text.sealed()) {
            warnings.add(warning);
        }
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
