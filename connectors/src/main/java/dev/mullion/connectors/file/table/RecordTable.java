package dev.mullion.connectors.file.table;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.value.ColumnReading;
import dev.mullion.connectors.file.value.TableTyping;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.plan.Column;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The records of some files or pages. Every one has been looked at, so its columns and their types are certain. */
public sealed class RecordTable implements ScanTable, PartedTable {
    private final String source;
    private final String name;
    private final String origin;
    final List<TablePart> parts;
    final TableConfig config;
    final TableTyping typing;
    private final List<ColumnReading> readings;
    private volatile boolean wasRead;

    private RecordTable(
            String source, String name, String origin, List<TablePart> parts, TableConfig config, TableTyping typing) {
        this.source = source;
        this.name = name;
        this.origin = origin;
        this.parts = List.copyOf(parts);
        this.config = config;
        this.typing = typing;
        this.readings = typing.readings();
    }

    /**
     * A table of at least one part.
     *
     * @param origin the path or URL, for EXPLAIN
     */
    public static RecordTable of(String source, String name, String origin, List<TablePart> parts, TableConfig config) {
        TableTyping typing = new TableTyping(Each.map(parts, TablePart::survey), config);
        return typing.isJson()
                ? new Documents(source, name, origin, parts, config, typing)
                : new RecordTable(source, name, origin, parts, config, typing);
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public List<Column> columns() {
        return Each.map(readings, ColumnReading::column);
    }

    @Override
    public OptionalLong rowEstimate() {
        return OptionalLong.of(rows());
    }

    @Override
    public Fragment scan(List<Integer> indexes) {
        List<ColumnReading> wanted = Each.map(indexes, readings::get);
        return DirectScan.obstacle(this, wanted)
                .<Fragment>map(why -> new StreamedScan(this, wanted, why))
                .orElseGet(() -> new DirectScan(this, wanted));
    }

    @Override
    public Map<String, String> stamps() {
        Map<String, String> stamps = new HashMap<>();
        for (TablePart part : parts) {
            if (part.input() instanceof StoredFile file) {
                stamps.put(file.path().toString(), file.stamp());
            }
        }
        return stamps;
    }

    @Override
    public SourceTable only(Set<String> names) {
        List<TablePart> named = Each.filter(
                parts,
                part -> part.input() instanceof StoredFile file
                        && names.contains(file.path().toString()));
        return new RecordTable(source, name, origin, named, config, typing);
    }

    /** Whether a query has begun to read it. */
    public boolean wasRead() {
        return wasRead;
    }

    long rows() {
        return parts.stream().mapToLong(part -> part.survey().records()).sum();
    }

    String describe(List<ColumnReading> wanted) {
        return ScanTable.describe(Each.map(wanted, ColumnReading::column), origin);
    }

    /** Refuses a column or an input that is in doubt, and passes on the warnings. */
    void beginRead(List<ColumnReading> wanted, QueryScope scope) {
        wasRead = true;
        for (ColumnReading reading : wanted) {
            if (reading.doubt().isPresent()) {
                throw ErrorCode.MALFORMED_INPUT.error(reading.doubt().get());
            }
            reading.warning().ifPresent(scope::warn);
        }
        for (TablePart part : parts) {
            part.survey().findings().doubt().ifPresent(why -> {
                throw ErrorCode.MALFORMED_INPUT.error(part.input().label() + " " + why);
            });
            part.survey()
                    .findings()
                    .warnings()
                    .forEach(warning -> scope.warn(part.input().label() + " " + warning));
        }
    }

    /** JSON, to which the rules for documents apply. */
    private static final class Documents extends RecordTable implements DocumentTable {
        Documents(
                String source,
                String name,
                String origin,
                List<TablePart> parts,
                TableConfig config,
                TableTyping typing) {
            super(source, name, origin, parts, config, typing);
        }

        @Override
        public boolean holdsOnlyNulls(List<String> path) {
            return typing.holdsOnlyNulls(path);
        }

        @Override
        public boolean misfitAsNull() {
            return config.misfitAsNull();
        }
    }
}
