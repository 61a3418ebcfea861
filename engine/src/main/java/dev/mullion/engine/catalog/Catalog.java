package dev.mullion.engine.catalog;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources by name, and the way from a table's name in a query to the table. */
public final class Catalog {
    public static final String SYSTEM = "system";
    public static final String VIEWS = "views";
    public static final String LOCAL = "local";

    private static final AtomicLong VERSIONS = new AtomicLong();

    private final List<Source> everything;
    private final long version;
    private final User user;
    private final DefaultSchema home;
    private final Map<String, Source> sources;
    private final QueryScope scope;

    public Catalog(List<Source> sources) {
        this(List.copyOf(sources), VERSIONS.incrementAndGet(), User.OPERATOR, DefaultSchema.NONE, new QueryScope());
    }

    private Catalog(List<Source> everything, long version, User user, DefaultSchema home, QueryScope scope) {
        this.everything = everything;
        this.version = version;
        this.user = user;
        this.home = home;
        this.scope = scope;
        this.sources = new LinkedHashMap<>();
        everything.forEach(source -> seen(source, user).ifPresent(visible -> sources.put(source.name(), visible)));
    }

    private static Optional<Source> seen(Source source, User user) {
        if (source instanceof Source.BuiltIn builtIn && !user.equals(User.OPERATOR)) {
            return Optional.of(builtIn.as(user));
        }
        return user.admin() ? Optional.of(source) : GrantedSchemas.of(source, user.grants());
    }

    /** What that user may see, whoever this catalog was for. All else is as if it did not exist. */
    public Catalog as(User viewer) {
        return new Catalog(everything, version, viewer, home, scope);
    }

    /** This catalog for one statement: looking up a table stops when that is cancelled. */
    public Catalog within(QueryScope statement) {
        return new Catalog(everything, version, user, home, statement);
    }

    /** This catalog with the warnings of its look-ups dropped. */
    public Catalog muted() {
        return within(scope.muted());
    }

    /** This catalog for a session with that default source and schema. */
    public Catalog at(DefaultSchema other) {
        return other.equals(home) ? this : new Catalog(everything, version, user, other, scope);
    }

    /** The operator's catalog with one more source. */
    public Catalog with(Source.BuiltIn source) {
        return new Catalog(Stream.concat(everything.stream(), Stream.of(source)).toList());
    }

    public User user() {
        return user;
    }

    /** Differs between two catalogs unless they have the very same sources. It does not follow their tables. */
    public long version() {
        return version;
    }

    public List<Source> sources() {
        return List.copyOf(sources.values());
    }

    /** The sources but for the built-in ones. */
    public List<Source> configured() {
        return everything.stream()
                .filter(source -> !(source instanceof Source.BuiltIn))
                .flatMap(source -> Stream.ofNullable(sources.get(source.name())))
                .toList();
    }

    /** The source that has exactly this name. */
    public Source source(String name) {
        return Objects.requireNonNull(sources.get(name), name);
    }

    /** Whether the user may read it. A grant of a whole source holds while that is down; one of a part does not. */
    public boolean mayRead(TableName table) {
        Source seen = sources.get(table.source());
        try {
            return seen != null
                    && (everything.contains(seen) || seen.tables(table.schema()).contains(table.table()));
        } catch (MullionException down) {
            return false;
        }
    }

    /**
     * Finds {@code source.schema.table}, {@code source.table}, or a bare name that only one source has. Failing that, a
     * bare name may be that of a source with one table. With a {@link DefaultSchema} source, a bare name is looked for only there, and
     * two names may also be its {@code schema.table}.
     */
    public SourceTable resolve(List<Name> path) {
        if (path.size() > 3) {
            throw unknown(path, "; a table is source.table or source.schema.table");
        }
        if (home.source().isEmpty() || path.size() == 3) {
            return path.size() == 1 ? resolveBare(path.get(0)) : resolveInSource(path);
        }
        return resolveInSource(path.size() == 1 ? atHome(path.get(0)) : schemaOrSource(path));
    }

    private List<Name> atHome(Name table) {
        Name source = new Name(home.source(), false);
        return home.schema().isEmpty()
                ? List.of(source, table)
                : List.of(source, new Name(home.schema(), false), table);
    }

    /** Two names in full. Where they could mean two tables, either choice might be the wrong one. */
    private List<Name> schemaOrSource(List<Name> path) {
        Optional<Source> own =
                new Name(home.source(), false).among(sources.keySet()).map(this::source);
        Optional<Source> named = path.get(0).among(sources.keySet()).map(this::source);
        List<Name> inOwn = List.of(new Name(home.source(), false), path.get(0), path.get(1));
        if (own.isEmpty() || named.isEmpty()) {
            return own.isEmpty() ? path : inOwn;
        }
        if (!lists(own.get(), inOwn, named.get() instanceof Source.BuiltIn)) {
            return path;
        }
        boolean same = own.equals(named) && schema(own.get(), inOwn).equals(schema(own.get(), path));
        if (!same && lists(named.get(), path, false)) {
            throw new MullionException(
                    ErrorCode.AMBIGUOUS_NAME,
                    path.get(0) + " is a source, and also a schema of "
                            + own.get().name() + "; write source.schema." + path.get(1));
        }
        return inOwn;
    }

    /** Mullion's own tables must stay in reach of a session whose default source is down. */
    private static boolean lists(Source source, List<Name> path, boolean mayBeDown) {
        try {
            return schema(source, path)
                    .flatMap(schema -> path.get(path.size() - 1).among(source.tables(schema)))
                    .isPresent();
        } catch (MullionException failure) {
            if (mayBeDown && failure.code() == ErrorCode.SOURCE_UNREACHABLE) {
                return false;
            }
            throw failure;
        }
    }

    private SourceTable resolveInSource(List<Name> path) {
        Name first = path.get(0);
        Source source = source(first.among(sources.keySet())
                .orElseThrow(() -> unknown(
                        path,
                        ": there is no source " + first
                                + Suggestions.didYouMeanOrList(first.text(), sources.keySet(), "sources"))));
        Optional<SourceTable> table = find(source, path);
        if (table.isEmpty()) {
            source.refresh();
            table = find(source, path);
        }
        return table.orElseThrow(() -> unknown(path, suggestIn(source, path)));
    }

    private Optional<SourceTable> find(Source source, List<Name> path) {
        return schema(source, path)
                .flatMap(schema -> path.get(path.size() - 1)
                        .among(source.tables(schema))
                        .map(name -> source.table(schema, name, scope)));
    }

    private static Optional<String> schema(Source source, List<Name> path) {
        return path.size() == 3 ? path.get(1).among(source.schemas()) : Optional.of(source.defaultSchema());
    }

    private SourceTable resolveBare(Name name) {
        BareSearch search = searchBare(name);
        if (search.found().isEmpty()) {
            sources.values().forEach(Source::refresh);
            search = searchBare(name);
        }
        List<Listed> found = search.found();
        if (found.size() > 1) {
            String choices = found.stream().map(Listed::toString).collect(Collectors.joining(" or "));
            throw new MullionException(ErrorCode.AMBIGUOUS_NAME, name + " could be " + choices + "; name the source");
        }
        // A source that cannot be asked may have the name too, and then the other's table would be the wrong one.
        if (!search.failures().isEmpty()) {
            MullionException failure = search.failures().get(0);
            String hint = found.isEmpty() ? "" : "; write " + found.get(0) + " if you mean that one";
            throw new MullionException(
                    failure.code(), "cannot tell which source has " + name + hint + ": " + failure.detail());
        }
        if (found.isEmpty()) {
            List<Listed> ofNamedSource =
                    name.matches(search.all(), each -> each.source().name());
            found = ofNamedSource.size() == 1 ? ofNamedSource : found;
        }
        if (found.isEmpty()) {
            throw unknown(
                    List.of(name),
                    Suggestions.didYouMean(
                            name.text(),
                            search.all().stream().map(Listed::table).toList()));
        }
        Source source = found.get(0).source();
        return source.table(found.get(0).schema(), found.get(0).table(), scope);
    }

    private BareSearch searchBare(Name name) {
        List<Listed> all = new ArrayList<>();
        List<MullionException> failures = new ArrayList<>();
        for (Source source : configured()) {
            try {
                Optional<String> schema = home.schema().isEmpty()
                        ? Optional.of(source.defaultSchema())
                        : new Name(home.schema(), false).among(source.schemas());
                schema.ifPresent(
                        found -> source.tables(found).forEach(table -> all.add(new Listed(source, found, table))));
            } catch (MullionException failure) {
                failures.add(failure);
            }
        }
        // Each source matches by itself: one's exact match does not hide another's table of another case.
        List<Listed> found = sources.values().stream()
                .flatMap(source ->
                        name
                                .matches(
                                        all.stream()
                                                .filter(each -> each.source().equals(source))
                                                .toList(),
                                        Listed::table)
                                .stream())
                .toList();
        return new BareSearch(all, found, failures);
    }

    private static String suggestIn(Source source, List<Name> path) {
        return schema(source, path)
                .map(schema -> suggestTable(path.get(path.size() - 1), source, schema))
                .orElseGet(() -> ": " + source.name() + " has no schema " + path.get(1)
                        + Suggestions.didYouMean(path.get(1).text(), source.schemas()));
    }

    /** A file's table is named by its stem, which a user who named the source may not expect. */
    private static String suggestTable(Name typed, Source source, String schema) {
        List<String> tables = List.copyOf(source.tables(schema));
        String close = Suggestions.didYouMean(typed.text(), tables);
        boolean alone = close.isEmpty() && tables.size() == 1 && !(source instanceof Source.BuiltIn);
        return alone ? "; the only table there is " + tables.get(0) : close;
    }

    private static MullionException unknown(List<Name> path, String more) {
        String written = path.stream().map(Name::text).collect(Collectors.joining("."));
        return new MullionException(ErrorCode.UNKNOWN_TABLE, "unknown table " + written + more);
    }

    private record Listed(Source source, String schema, String table) {
        @Override
        public String toString() {
            return source.name() + "." + (schema.equals(source.defaultSchema()) ? "" : schema + ".") + table;
        }
    }

    private record BareSearch(List<Listed> all, List<Listed> found, List<MullionException> failures) {}
}
