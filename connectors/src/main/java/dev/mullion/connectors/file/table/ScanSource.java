package dev.mullion.connectors.file.table;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.ScanConvention;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Each;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A source of files or pages. It has one schema, and takes a scan of a {@link ScanTable} and nothing above it. */
public abstract class ScanSource implements Source {
    protected final SourceConfig config;
    private final ScanConvention.Kind kind;
    private final SourceConvention convention;

    protected ScanSource(SourceConfig config, ScanConvention.Kind kind) {
        this.config = config;
        this.kind = kind;
        this.convention = new ScanConvention(config.name(), config.pushdown(), kind);
    }

    /** Its tables as they are now. */
    protected abstract TableSchema tables(QueryScope scope);

    @Override
    public SourceSchema schema(Inquiry inquiry) {
        return SourceSchema.of(name(), ScanTable.SCHEMA, () -> {
            TableSchema tables = blamed(() -> tables(inquiry.scope()));
            return TableSchema.of(
                    tables.names(), table -> blamed(() -> tables.table(table).orElseThrow()));
        });
    }

    private <T> T blamed(Supplier<T> work) {
        try {
            return work.get();
        } catch (MullionException failure) {
            throw failure.blaming(name());
        }
    }

    @Override
    public SourceConvention convention() {
        return convention;
    }

    @Override
    public Optional<String> changeTime(String schema, String table) {
        return config.table(schema, table).changeTime();
    }

    /** Those of the names that the config does not leave out. */
    protected List<String> shown(Collection<String> names) {
        return Each.filter(names, table -> config.shows(ScanTable.SCHEMA, table));
    }

    protected SourceDescription description() {
        return new SourceDescription(kind.title(), config.profile(kind, Version.LATEST));
    }
}
