package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;

/** The columns that an expression can name. Every column name of either language is resolved here. */
final class ColumnScope {
    private static final int LISTED_COLUMNS = 12;

    /** Source, schema and table. */
    private static final int LONGEST_QUALIFIER = 3;

    private final Environment environment;
    private final List<Field> fields;
    private final IdentityHashMap<RexNode, Position> mentions = new IdentityHashMap<>();

    /** The parameters of a formula or a lambda. */
    private final List<NamedExpression> values = new ArrayList<>();

    /** The select items so far that have an alias, which a name means if it can mean nothing else. */
    private final List<NamedExpression> earlierItems = new ArrayList<>();

    ColumnScope(Environment environment, List<Field> fields) {
        this.environment = environment;
        this.fields = fields;
    }

    ColumnScope(Environment environment, Relation input) {
        this(environment, input.fields());
    }

    static ColumnScope ofValues(Environment environment, List<NamedExpression> values) {
        ColumnScope scope = new ColumnScope(environment, List.of());
        scope.values.addAll(values);
        return scope;
    }

    Environment environment() {
        return environment;
    }

    void addEarlierItem(NamedExpression item) {
        earlierItems.add(item);
    }

    boolean hasValue(Name name) {
        return !name.matches(values, NamedExpression::name).isEmpty();
    }

    /** Whether the name is none of this query's, but one of a query around it. */
    boolean isOuter(SqlIdentifier identifier) {
        List<Name> path = Syntax.names(identifier);
        return !path.isEmpty() && !knows(path) && outerScopes().stream().anyMatch(scope -> scope.knows(path));
    }

    /** The columns that have been named so far. */
    Set<RexNode> mentioned() {
        return Set.copyOf(mentions.keySet());
    }

    /** What a name means: a column here, else one of the aliases, else a column of the nearest outer query. */
    NamedExpression resolve(SqlIdentifier identifier, List<NamedExpression> aliases) {
        return resolve(Syntax.names(identifier), Syntax.position(identifier), aliases, false);
    }

    /** What a name means to UNNEST, which wants JSON of no known shape as it is. */
    NamedExpression array(List<Name> path, Position position) {
        return BindErrors.placed(position, () -> resolve(path, position, List.of(), true));
    }

    /** The field of this scope that a bare name means. */
    Field field(Name name) {
        return choose(name, bare()).orElseThrow(() -> {
            documents().search(name, openTables(bare(), name));
            return unknown(List.of(name), List.of());
        });
    }

    /** The columns that {@code *} or {@code t.*} stands for. */
    List<NamedExpression> expand(SqlIdentifier star) {
        List<Name> qualifier = Syntax.names(star);
        List<Field> found = Each.filter(
                qualifier.isEmpty() ? bare() : under(qualifier), field -> field.exposure() != Field.Exposure.UNLISTED);
        if (found.isEmpty()) {
            throw qualifier.isEmpty()
                    ? ErrorCode.UNKNOWN_COLUMN.error("* needs a FROM clause")
                    : unknownTable(qualifier);
        }
        if (!qualifier.isEmpty()
                && found.stream().map(Field::qualifier).distinct().count() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME.error(
                    written(qualifier) + " could be more than one table; give each an alias");
        }
        environment.binding().wantsAll(found);
        return Each.map(found, field -> read(field, star));
    }

    /** Where the name stands that gave this very reference. */
    Optional<Position> mention(RexNode reference) {
        return Optional.ofNullable(mentions.get(reference));
    }

    /** The select item of that name, if there is one. Two of one name must be the same expression. */
    static Optional<NamedExpression> alias(Name name, List<NamedExpression> aliases) {
        List<NamedExpression> found = name.matches(aliases, NamedExpression::name);
        if (found.stream().map(NamedExpression::value).distinct().count() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME.error(name + " could be more than one item of the select list");
        }
        return found.stream().findFirst();
    }

    boolean knows(List<Name> path) {
        return (path.size() > 1 && !under(path.subList(0, 1)).isEmpty())
                || unqualified(path).isPresent();
    }

    private NamedExpression resolve(
            List<Name> written, Position position, List<NamedExpression> aliases, boolean asJson) {
        List<Name> path = Each.map(written, environment.compatibility()::folded);
        if (hasValue(path.get(0))) {
            return follow(this, unqualified(path).orElseThrow(), position, asJson);
        }
        List<ColumnScope> scopes = Each.concat(List.of(this), outerScopes());
        // A table's name wins over that of a column with fields, however far out the table is.
        for (ColumnScope scope : scopes) {
            Optional<Start> start = scope.qualified(path);
            if (start.isPresent()) {
                return follow(scope, start.get(), position, asJson);
            }
        }
        for (ColumnScope scope : scopes) {
            Optional<Start> start = scope.unqualified(path);
            if (start.isPresent()) {
                return follow(scope, start.get(), position, asJson);
            }
            Optional<NamedExpression> alias =
                    scope == this && path.size() == 1 ? alias(path.get(0), aliases) : Optional.empty();
            if (alias.isPresent()) {
                return alias.get();
            }
        }
        for (ColumnScope scope :
                path.size() == 1 && alias(path.get(0), earlierItems).isEmpty() ? scopes : List.<ColumnScope>of()) {
            Optional<Start> row = scope.wholeRow(path.get(0));
            if (row.isPresent()) {
                return follow(scope, row.get(), position, asJson);
            }
        }
        return absent(path, aliases);
    }

    private NamedExpression follow(ColumnScope owner, Start start, Position position, boolean asJson) {
        owner.mentions.put(start.column().value(), position);
        NamedExpression column = start.column().from(start.column().document().map(DocumentField::listed));
        if (!environment.correlation().equals(owner.environment.correlation())) {
            // The parts of an interval would read the other query's columns.
            column = new NamedExpression(
                    column.name(),
                    environment.correlation().orElseThrow().capture(column.value(), owner.environment),
                    column.untyped().filter(PlanConstants::isUntyped),
                    column.document());
        }
        return documents().follow(column, start.rest(), asJson);
    }

    /** The column that the path names after the name of a table here. */
    private Optional<Start> qualified(List<Name> path) {
        int longest = 0;
        for (int size = Math.min(path.size() - 1, LONGEST_QUALIFIER); size > 0; size--) {
            List<Field> table = under(path.subList(0, size));
            Optional<Field> field = choose(path.get(size), table);
            if (field.isPresent()) {
                return Optional.of(new Start(field.get(), path.subList(size + 1, path.size())));
            }
            longest = table.isEmpty() ? longest : Math.max(longest, size);
        }
        if (longest == 0) {
            return Optional.empty();
        }
        // The table hides any of its name further out, even if that one has the column.
        int size = longest;
        return unqualified(path)
                .filter(start -> Types.holdsJson(start.column().value().getType()))
                .or(() -> Optional.of(missing(path.subList(0, size + 1), under(path.subList(0, size)))));
    }

    /** A table's name stands for its row, which is NULL where an outer join has padded it. */
    private Optional<Start> wholeRow(Name name) {
        List<Field> table = Each.filter(under(List.of(name)), field -> field.exposure() != Field.Exposure.UNLISTED);
        List<String> names = table.stream().map(Field::name).distinct().toList();
        if (table.isEmpty()
                || names.size() < table.size()
                || !openTables(table, name).isEmpty()) {
            return Optional.empty();
        }
        RexNode present =
                Expressions.or(Each.map(table, field -> Expressions.test(Form.IS_NOT_NULL, field.reference())));
        RexNode row = environment.functions().row(names, Each.map(table, field -> Operand.of(field.reference())));
        return Optional.of(new Start(new NamedExpression(name.text(), Expressions.where(present, row)), List.of()));
    }

    private Optional<Start> unqualified(List<Name> path) {
        Optional<NamedExpression> value = alias(path.get(0), values);
        if (value.isPresent()) {
            return Optional.of(new Start(value.get(), path.subList(1, path.size())));
        }
        List<Field> candidates = path.size() == 1 ? bare() : Each.filter(bare(), DocumentPaths::hasMembers);
        return choose(path.get(0), candidates).map(field -> new Start(field, path.subList(1, path.size())));
    }

    private Start missing(List<Name> path, List<Field> table) {
        Name name = path.get(path.size() - 1);
        List<String> known = Each.map(table, Field::name);
        List<DocumentTable> open = openTables(table, name);
        if (open.isEmpty()) {
            throw unknownColumn(path, known);
        }
        documents().search(name, open);
        return new Start(documents().absent(name, open, known), List.of());
    }

    /** A name that nothing in sight has. With several tables, a dotted one more likely holds a wrong alias. */
    private NamedExpression absent(List<Name> path, List<NamedExpression> aliases) {
        List<Field> all = inSight().toList();
        Name name = path.get(0);
        List<DocumentTable> open = fields.isEmpty() ? environment.binding().emptyTables() : List.of();
        open = open.isEmpty() ? openTables(all, name) : open;
        documents().search(name, open);
        Optional<NamedExpression> item = path.size() == 1 ? alias(name, earlierItems) : Optional.empty();
        if (item.isPresent()) {
            return item.get();
        }
        if (open.isEmpty()
                || (path.size() > 1
                        && all.stream()
                                        .map(Field::qualifier)
                                        .filter(each -> !each.isEmpty())
                                        .distinct()
                                        .count()
                                > 1)) {
            throw unknown(path, aliases);
        }
        return documents().absent(name, open, Each.map(all, Field::name));
    }

    /** The schema-on-read tables that could give the fields one more of this name. One that has it lost it on the way. */
    private static List<DocumentTable> openTables(List<Field> candidates, Name name) {
        return Each.filter(
                candidates.stream()
                        .flatMap(field -> field.document().stream())
                        .filter(DocumentField::open)
                        .map(DocumentField::table)
                        .collect(Collectors.toMap(
                                TableName::of, table -> table, (first, _same) -> first, LinkedHashMap::new))
                        .values(),
                table -> name.matches(table.columns(), Column::name).isEmpty());
    }

    private DocumentPaths documents() {
        return new DocumentPaths(environment.binding());
    }

    private NamedExpression read(Field field, SqlIdentifier identifier) {
        NamedExpression column = NamedExpression.of(field.settled());
        mentions.put(column.value(), Syntax.position(identifier));
        return column;
    }

    private static Optional<Field> choose(Name name, List<Field> candidates) {
        List<Field> found = name.matches(candidates, Field::name);
        if (found.size() < 2) {
            return found.stream().findFirst();
        }
        List<String> choices = found.stream().map(Field::fullName).distinct().toList();
        throw ErrorCode.AMBIGUOUS_NAME.error(
                choices.size() == 1
                        ? "more than one column is named " + choices.get(0) + "; give each its own name"
                        : name + " could be " + String.join(" or ", choices));
    }

    private List<Field> bare() {
        return Each.filter(fields, field -> field.exposure() != Field.Exposure.QUALIFIED);
    }

    /** The fields of the tables that a qualifier matches best. A table's schema, or its source, may be left out. */
    private List<Field> under(List<Name> qualifier) {
        int size = qualifier.size();
        List<Field> found = Each.filter(fields, field -> field.qualifier().size() >= size);
        found = qualifier
                .get(size - 1)
                .matches(found, field -> field.qualifier().get(field.qualifier().size() - 1));
        if (size == 1) {
            return found;
        }
        List<Field> bySource =
                qualifier.get(0).matches(found, field -> field.qualifier().get(0));
        if (size == 2 && !bySource.isEmpty()) {
            return bySource;
        }
        return qualifier
                .get(size - 2)
                .matches(
                        size == 2 ? found : bySource, field -> field.qualifier().get(1));
    }

    private List<ColumnScope> outerScopes() {
        List<ColumnScope> scopes = new ArrayList<>();
        for (Optional<ColumnScope> next = environment.outer();
                next.isPresent();
                next = next.get().environment.outer()) {
            scopes.add(next.get());
        }
        return scopes;
    }

    private Stream<Field> inSight() {
        return Stream.concat(Stream.of(this), outerScopes().stream()).flatMap(scope -> scope.fields.stream());
    }

    private MullionException unknown(List<Name> path, List<NamedExpression> aliases) {
        if (path.size() > 1) {
            return unknownTable(path.subList(0, path.size() - 1));
        }
        return unknownColumn(
                path,
                Stream.concat(inSight().map(Field::name), aliases.stream().map(NamedExpression::name))
                        .distinct()
                        .toList());
    }

    private static MullionException unknownColumn(List<Name> path, List<String> known) {
        String hint = Suggestions.didYouMean(path.get(path.size() - 1).text(), known);
        if (hint.isEmpty() && !known.isEmpty() && known.size() <= LISTED_COLUMNS) {
            hint = "; the columns are " + String.join(", ", known);
        }
        return ErrorCode.UNKNOWN_COLUMN.error("unknown column " + written(path) + hint);
    }

    private MullionException unknownTable(List<Name> qualifier) {
        List<String> known = inSight()
                .map(Field::qualifier)
                .filter(path -> !path.isEmpty())
                .map(path -> path.get(path.size() - 1))
                .distinct()
                .toList();
        String hint = qualifier.size() == 1 ? Suggestions.didYouMean(written(qualifier), known) : "";
        if (hint.isEmpty() && !known.isEmpty()) {
            hint = "; the tables here are " + String.join(", ", known);
        }
        return ErrorCode.UNKNOWN_TABLE.error("unknown table or alias " + written(qualifier) + hint);
    }

    private static String written(List<Name> path) {
        return path.stream().map(Name::text).collect(Collectors.joining("."));
    }

    /** The column that a path starts with, and the names that lead on from it. */
    private record Start(NamedExpression column, List<Name> rest) {
        Start(Field field, List<Name> rest) {
            this(NamedExpression.of(field.settled()), rest);
        }
    }
}
