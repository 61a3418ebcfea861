package dev.mullion.connectors.file;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.format.KeyFolders;
import dev.mullion.connectors.file.table.DuckDbSql;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.duckdb.DuckDb;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.WidestType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/**
 * One column of a table of Parquet files, in a type that holds the values of them all.
 *
 * @param doubt why it cannot be read without a declared type
 */
record ParquetColumn(Column column, TableConfig config, Optional<String> doubt) {
    /** The stored columns, in the order met, and then the folders' keys. */
    static List<ParquetColumn> of(List<ParquetGroup> groups, TableConfig config) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return Stream.concat(
                        groups.stream().flatMap(group -> group.stored().stream().map(NativeColumn::name)),
                        groups.stream()
                                .flatMap(group -> group.keys(group.files().get(0)).stream()
                                        .map(KeyFolders.Value::key)))
                .filter(seen::add)
                .map(name -> of(
                        name,
                        groups.stream()
                                .flatMap(group -> in(group, name).stream())
                                .toList(),
                        config))
                .toList();
    }

    /** Its value in the rows of one group. */
    String read(ParquetGroup group) {
        return in(group, column.name())
                .map(this::read)
                .orElseGet(() -> "CAST(NULL AS " + DuckDbSql.DIALECT.typeName(column.type()) + ")");
    }

    private static ParquetColumn of(String name, List<NativeColumn> versions, TableConfig config) {
        List<RelDataType> types = versions.stream()
                .map(version ->
                        stored(version, config, Optional.empty()).column().type())
                .distinct()
                .toList();
        Optional<RelDataType> declared = config.declared(name);
        Optional<RelDataType> widest = declared.or(() -> WidestType.of(types));
        String lead = "column " + name + " of " + versions.get(0).table();
        Optional<String> doubt = Optional.empty();
        if (widest.isEmpty()) {
            doubt = Optional.of(lead + " is " + String.join(" in some files and ", Each.map(types, Types::name))
                    + " in others; declare one type under columns");
        } else if (versions.stream().anyMatch(version -> version.typeName().equals(ParquetGroup.TOO_WIDE))
                && !declared.equals(Optional.of(Types.DOUBLE))) {
            doubt = Optional.of(lead + " holds " + ParquetGroup.TOO_WIDE
                    + "; to read it rounded, declare it as DOUBLE under columns");
        }
        return new ParquetColumn(new Column(name, widest.orElse(Types.TEXT), true, doubt.orElse("")), config, doubt);
    }

    private static Optional<NativeColumn> in(ParquetGroup group, String name) {
        return group.column(name)
                .or(() -> group.keys(group.files().get(0)).stream()
                        .filter(key -> key.key().equalsIgnoreCase(name))
                        .findFirst()
                        .map(key -> new NativeColumn(
                                group.stored().get(0).table(),
                                key.key(),
                                java.sql.Types.OTHER,
                                DuckDbSql.DIALECT.typeName(key.type()),
                                0,
                                0,
                                true,
                                "binary")));
    }

    private String read(NativeColumn version) {
        String reference = DuckDbSql.name(version.name());
        String value =
                stored(version, config, Optional.of(column.type())).read().apply(reference);
        RelDataType own = stored(version, config, Optional.empty()).column().type();
        if (version.collation().equals(ParquetGroup.INT96)) {
            // Writers overflow past these years, each in its own way.
            return checked(
                    version, "year(" + reference + ") BETWEEN 1 AND 9999", value, "a time of the years 1 to 9999");
        }
        boolean rounds = Kind.of(own).isExactNumber()
                && Kind.of(column.type()).isFloating()
                && config.declared(column.name()).isEmpty();
        return rounds
                ? checked(
                        version,
                        "TRY_CAST(CAST(" + value + " AS VARCHAR) AS " + DuckDbSql.DIALECT.typeName(own) + ") = "
                                + reference,
                        value,
                        "a DOUBLE, as in other files; declare a type under columns")
                : value;
    }

    private String checked(NativeColumn version, String fits, String value, String wanted) {
        return "CASE WHEN " + fits + " THEN " + value
                + (config.misfitAsNull()
                        ? ""
                        : " ELSE " + DuckDb.misfit(version, DuckDbSql.name(version.name()), wanted))
                + " END";
    }

    private static StoredColumn stored(NativeColumn version, TableConfig config, Optional<RelDataType> as) {
        NativeColumn read = version.typeName().equals(ParquetGroup.TOO_WIDE)
                ? new NativeColumn(version.table(), version.name(), version.jdbcType(), "DOUBLE", 0, 0, true, "")
                : version;
        return DuckDbSql.DIALECT.column(
                read, new ReadOptions(Version.LATEST, config.scale(), config.misfitAsNull(), as));
    }
}
