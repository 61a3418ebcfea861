package dev.mullion.engine.catalog;

import com.google.common.collect.Maps;
import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.impl.AbstractSchema;

/** The root schema: every source that one user may see, by name. All else is as if it did not exist. */
public final class Catalog extends AbstractSchema {
    public static final String SYSTEM = "system";
    public static final String VIEWS = "views";
    public static final String LOCAL = "local";

    /** The source of {@code pg_catalog} and {@code information_schema}. No config can use its name, and no list shows it. */
    public static final String DICTIONARY = "the dictionary";

    private static final AtomicLong VERSIONS = new AtomicLong();

    private final Map<String, Source> everything;
    private final long version;
    private final Inquiry inquiry;
    private final DefaultSchema home;

    public Catalog(List<Source> sources) {
        this(
                Maps.uniqueIndex(sources, Source::name),
                VERSIONS.incrementAndGet(),
                Inquiry.of(new QueryScope()),
                DefaultSchema.NONE);
    }

    private Catalog(Map<String, Source> everything, long version, Inquiry inquiry, DefaultSchema home) {
        this.everything = everything;
        this.version = version;
        this.inquiry = inquiry;
        this.home = home;
    }

    /** What that user may see, whoever this catalog was for. */
    public Catalog as(User viewer) {
        return asking(new Inquiry(viewer, inquiry.scope(), inquiry.notBefore()));
    }

    /** This catalog for one statement: looking up a table stops when that is cancelled. */
    public Catalog within(QueryScope statement) {
        return asking(new Inquiry(user(), statement, inquiry.notBefore()));
    }

    /** This catalog with the warnings of its look-ups dropped. */
    public Catalog muted() {
        return within(inquiry.scope().muted());
    }

    /** This catalog, asking again whatever was learnt before a {@link System#nanoTime}. What has not changed stays. */
    public Catalog asOf(long nanos) {
        return asking(new Inquiry(user(), inquiry.scope(), OptionalLong.of(nanos)));
    }

    /** This catalog for a session with that default source and schema. */
    public Catalog at(DefaultSchema other) {
        return new Catalog(everything, version, inquiry, other);
    }

    /** The operator's catalog with one more source. */
    public Catalog with(Source.BuiltIn source) {
        return new Catalog(Each.concat(everything.values(), List.of(source)));
    }

    /** The operator's catalog with these in the place of all but the built-in sources. */
    public Catalog withConfigured(List<Source> sources) {
        return new Catalog(Each.concat(sources, Each.filter(everything.values(), Source.BuiltIn.class::isInstance)));
    }

    public DefaultSchema home() {
        return home;
    }

    public User user() {
        return inquiry.user();
    }

    public String userName() {
        return user().name();
    }

    /** Every table, under names that no session's defaults change, and with no warnings. */
    public Catalog forPolicies() {
        return as(User.OPERATOR).at(DefaultSchema.NONE).muted();
    }

    /** Differs between two catalogs unless they have the very same sources. It does not follow their tables. */
    public long version() {
        return version;
    }

    public Set<String> names() {
        return listed().keySet();
    }

    public List<Source> sources() {
        return List.copyOf(listed().values());
    }

    /** The sources but for the built-in ones. */
    public List<Source> configured() {
        return Each.filter(sources(), source -> !(source instanceof Source.BuiltIn));
    }

    /** The source that has exactly this name. */
    public Source source(String name) {
        return Objects.requireNonNull(visible().get(name), name);
    }

    /** What the user may see of that source. */
    public SourceSchema schema(String name) {
        // A warning about a table may quote any of its rows.
        return granted(source(name).schema(hasPolicies(name) ? muted().inquiry : inquiry));
    }

    /** What the user may see of a source's schemas, which may be remembered ones. */
    public SourceSchema granted(SourceSchema whole) {
        Source source = source(whole.name());
        SourceSchema granted = source instanceof Source.BuiltIn || isWhollyGranted(source)
                ? whole
                : new GrantedSchemas(whole, grants(source)).schema();
        return policies(whole).map(guarded -> guarded.over(granted)).orElse(granted);
    }

    /** Present if the user has a policy in the source of these schemas, which may be remembered ones. */
    public Optional<GuardedSchemas> policies(SourceSchema whole) {
        return hasPolicies(whole.name()) ? Optional.of(new GuardedSchemas(user(), whole)) : Optional.empty();
    }

    /** A table that was found with someone else's grants, behind this user's policies. */
    public SourceTable guarded(SourceTable table) {
        return policies(table.source()).map(guarded -> guarded.guard(table)).orElse(table);
    }

    /** Whether the user may read all its rows and columns, and so whatever was computed from them. */
    public boolean mayReadWhole(TableName table) {
        return mayRead(table) && !mayRestrict(table);
    }

    /** Whether a policy holds for the table, or may have, where the table is gone or its source is down. */
    public boolean mayRestrict(TableName table) {
        try {
            return policies(table.source())
                    .filter(guarded -> !guarded.exists(table.schema(), table.table())
                            || guarded.restricts(table.schema(), table.table()))
                    .isPresent();
        } catch (MullionException down) {
            return true;
        }
    }

    Optional<SourceSchema> dictionary() {
        return Optional.ofNullable(everything.get(DICTIONARY)).map(source -> source.schema(inquiry));
    }

    /** Whether the user may read it. A grant of a whole source holds while that is down; one of a part does not. */
    public boolean mayRead(TableName table) {
        Source source = visible().get(table.source());
        try {
            return source != null
                    && (isWhollyGranted(source)
                            || schema(table.source())
                                    .schema(table.schema())
                                    .names()
                                    .contains(table.table()));
        } catch (MullionException down) {
            return false;
        }
    }

    /**
     * Finds {@code source.schema.table}, {@code source.table}, or a bare name that only one source has. Failing that, a
     * bare name may be that of a source with one table. With a {@link DefaultSchema} source, a bare name is looked for
     * only there, and two names may also be its {@code schema.table}.
     */
    public SourceTable resolve(List<Name> path) {
        return new SchemaSearch(this, home).resolve(path);
    }

    /** The table that {@code source[.schema].table} means to a writer, in a source that is known. It need not exist. */
    public TableName target(Source source, List<Name> path) {
        SourceSchema found = asOf(System.nanoTime()).schema(source.name());
        String schema = path.size() == 2
                ? found.defaultSchemaName()
                : path.get(1)
                        .among(found.schemaNames())
                        .orElseThrow(
                                () -> ErrorCode.UNKNOWN_TABLE.error(source.name() + " has no schema " + path.get(1)));
        Name table = path.get(path.size() - 1);
        return new TableName(
                source.name(), schema, table.among(found.schema(schema).names()).orElse(table.text()));
    }

    /** See {@link Source#primaryKey}. */
    public List<String> primaryKey(SourceTable table) {
        return Objects.requireNonNull(everything.get(table.source())).primaryKey(table, inquiry.scope());
    }

    /** See {@link Source#withField}. A published view may read a source that its reader cannot name. */
    public Optional<DocumentTable> withField(DocumentTable table, List<String> parents, Name name) {
        return Objects.requireNonNull(everything.get(table.source())).withField(table, parents, name, inquiry.scope());
    }

    @Override
    protected Map<String, Schema> getSubSchemaMap() {
        return Maps.asMap(names(), this::schema);
    }

    private Catalog asking(Inquiry other) {
        return new Catalog(everything, version, other, home);
    }

    private Optional<GuardedSchemas> policies(String source) {
        return hasPolicies(source) ? policies(source(source).schema(muted().inquiry)) : Optional.empty();
    }

    private boolean hasPolicies(String source) {
        return user().policies().stream().anyMatch(policy -> policy.isIn(source));
    }

    private Map<String, Source> listed() {
        return Maps.filterKeys(visible(), name -> !name.equals(DICTIONARY));
    }

    private Map<String, Source> visible() {
        return user().admin()
                ? everything
                : Maps.filterValues(
                        everything,
                        source -> source instanceof Source.BuiltIn
                                || !grants(source).isEmpty());
    }

    private boolean isWhollyGranted(Source source) {
        return source instanceof Source.BuiltIn
                ? user().equals(User.OPERATOR)
                : user().admin()
                        || grants(source).stream()
                                .anyMatch(grant -> grant.path().size() == 1);
    }

    private List<Grant> grants(Source source) {
        return Each.filter(user().grants(), grant -> grant.names(source.name()));
    }
}
