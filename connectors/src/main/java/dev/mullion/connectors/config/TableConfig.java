package dev.mullion.connectors.config;

import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/**
 * How one table is read. A source gives the defaults for its tables.
 *
 * @param changeTime the column that tells when each row was added, for APPENDS
 * @param columns declared types, by column name
 * @param sql the native query that defines the table
 * @param location the path or URL of a table of files or of pages, relative to its source's
 */
public record TableConfig(
        boolean misfitAsNull,
        Optional<Integer> numericScale,
        Optional<String> changeTime,
        Map<String, RelDataType> columns,
        Optional<String> sql,
        Optional<String> location,
        FileConfig file,
        HttpConfig http) {
    static final TableConfig DEFAULTS = new TableConfig(
            false,
            Optional.empty(),
            Optional.empty(),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            FileConfig.DEFAULTS,
            HttpConfig.DEFAULTS);

    /** Reads the keys that a source and a table share. */
    static TableConfig read(OptionMap options, TableConfig inherited, LocationKind medium) {
        return new TableConfig(
                options.choice("on_misfit", List.of("error", "as_null"))
                        .map("as_null"::equals)
                        .orElse(inherited.misfitAsNull),
                options.number("numeric_scale", 0, Types.MAX_PRECISION).or(inherited::numericScale),
                options.text("change_time").or(inherited::changeTime),
                Map.of(),
                Optional.empty(),
                Optional.empty(),
                medium == LocationKind.OTHER ? inherited.file : FileConfig.read(options, inherited.file),
                medium == LocationKind.HTTP ? HttpConfig.read(options, inherited.http) : inherited.http);
    }

    /** These options for a workbook, and the sheet of it if that is not the configured one. */
    public TableConfig forSheet(Optional<String> name) {
        return new TableConfig(
                misfitAsNull, numericScale, changeTime, columns, sql, location, file.forSheet(name), http);
    }

    /** Reads an entry of {@code tables}. */
    static TableConfig readTable(OptionMap options, TableConfig inherited, LocationKind medium) {
        TableConfig shared = read(options, inherited, medium);
        OptionMap declared = options.section("columns");
        Map<String, RelDataType> columns = new LinkedHashMap<>();
        for (String column : declared.keys()) {
            String name = declared.text(column).orElse("");
            columns.put(
                    column, TypeNames.parse(name).orElseThrow(() -> declared.error(column, TypeNames.unknown(name))));
        }
        Optional<String> sql = medium == LocationKind.OTHER ? options.text("sql") : Optional.empty();
        Optional<String> location = switch (medium) {
            case FILES -> options.text("path");
            case HTTP -> options.text("url");
            case OTHER -> Optional.empty();
        };
        return new TableConfig(
                shared.misfitAsNull,
                shared.numericScale,
                shared.changeTime,
                columns,
                sql,
                location,
                shared.file,
                shared.http);
    }

    public Optional<RelDataType> declared(String column) {
        return new Name(column, false).among(columns.keySet()).map(columns::get);
    }

    /** The scale of a number that declares none, before any value has been seen. */
    public ReadOptions.Scale scale() {
        return numericScale
                .map(decimals -> new ReadOptions.Scale(decimals, ReadOptions.Origin.CONFIGURED))
                .orElse(ReadOptions.Scale.USUAL);
    }
}
