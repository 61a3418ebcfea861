package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.document.Census;
import dev.mullion.connectors.document.DocumentSchema;
import dev.mullion.connectors.document.Observed;
import dev.mullion.dialects.plan.Column;
import dev.mullion.dialects.plan.DocumentTable;
import dev.mullion.dialects.plan.Shape;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import dev.mullion.dialects.vendor.MongoDb;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonValue;

/**
 * A collection or a view, as its sample shows it.
 *
 * @param collated whether it is a view with a collation, which no query can replace with the simple one
 * @param wantsAll see {@link #whole}
 */
public record MongoTable(
        String source,
        String schema,
        String name,
        TableConfig config,
        Census census,
        DocumentSchema fields,
        OptionalLong rowEstimate,
        boolean collated,
        boolean wantsAll,
        Search search)
        implements DocumentTable {

    /** Does the I/O of {@link #withField}. */
    @FunctionalInterface
    public interface Search {
        Optional<DocumentTable> find(MongoTable table, List<String> parents, String name, boolean exactCase);
    }

    /** Digits that a sampled decimal's type has beyond those seen, for larger values that the sample missed. */
    private static final int SPARE_DIGITS = 2;

    /** The columns that a census gives. A Decimal128 declares no scale, so it gets at least {@code numeric_scale}. */
    public static DocumentSchema columnsOf(Census census, TableConfig config) {
        DocumentSchema seen = DocumentSchema.of(census, config);
        Map<String, Shape> shapes = new LinkedHashMap<>(seen.shapes());
        List<Column> columns = new ArrayList<>();
        for (Column column : seen.columns()) {
            Census field = census.fields().get(column.name());
            if (field == null || config.declared(column.name()).isPresent() || !isDecimal(column, field)) {
                columns.add(column);
                continue;
            }
            int scale = Math.max(
                    config.numericScale(),
                    Math.min(field.scale(), Types.MAX_PRECISION - field.wholeDigits() - SPARE_DIGITS));
            boolean narrow = field.wholeDigits() + SPARE_DIGITS + scale <= MongoDb.SUMMED_DIGITS;
            RelDataType type = Types.decimal(narrow ? MongoDb.SUMMED_DIGITS : Types.MAX_PRECISION, scale);
            String note =
                    "decimals past " + scale + " are rounded" + (column.note().isEmpty() ? "" : "; " + column.note());
            columns.add(new Column(column.name(), type, true, note));
            shapes.put(column.name(), Shape.of(type));
        }
        return new DocumentSchema(List.copyOf(columns), shapes);
    }

    private static boolean isDecimal(Column column, Census field) {
        return Kind.of(column.type()).isNumber()
                && field.count(Observed.DECIMAL) > 0
                && field.count(Observed.DOUBLE) == 0
                && field.wholeDigits() <= Types.MAX_PRECISION - Types.QUOTIENT_SCALE;
    }

    @Override
    public List<Column> columns() {
        return fields.columns();
    }

    @Override
    public Shape shape(String column) {
        return fields.shape(column);
    }

    @Override
    public boolean misfitAsNull() {
        return config.misfitAsNull();
    }

    @Override
    public Optional<DocumentTable> withField(List<String> parents, String field, boolean exactCase) {
        return search.find(this, parents, field, exactCase);
    }

    /** The same table as another census shows it. */
    public MongoTable seenAs(Census other) {
        return new MongoTable(
                source, schema, name, config, other, columnsOf(other, config), rowEstimate, collated, wantsAll, search);
    }

    @Override
    public DocumentTable whole() {
        return new MongoTable(source, schema, name, config, census, fields, rowEstimate, collated, true, search);
    }

    @Override
    public boolean isGuessed() {
        return true;
    }

    /** Whether the value can be read at a path of objects. */
    public boolean holds(List<String> path, BsonValue value) {
        Optional<Shape> shape = Optional.ofNullable(fields.shapes().get(path.get(0)));
        for (String step : path.subList(1, path.size())) {
            shape = shape.flatMap(Shape::fields).map(members -> members.get(step));
        }
        return shape.filter(found -> reading(path, found.type()).fits(value)).isPresent();
    }

    /** Whether the engine, which reads a nested value from JSON, and a pipeline read the sampled ones here alike. */
    boolean readsAlike(List<String> path, RelDataType type) {
        Kind kind = Kind.of(type);
        Set<Observed> plain = kind == Kind.TEXT ? Set.of(Observed.TEXT) : Reading.nativeTypes(kind);
        return Types.isJson(type) || (kind != Kind.DATE && others(path, plain) == 0);
    }

    /** How many sampled values at a path are of none of the types. */
    private long others(List<String> path, Set<Observed> types) {
        return at(path).map(field ->
                        field.total() - types.stream().mapToLong(field::count).sum())
                .orElse(0L);
    }

    private Optional<Census> at(List<String> path) {
        Optional<Census> seen = Optional.of(census);
        for (String step : path) {
            seen = seen.map(parent -> parent.fields().get(step));
        }
        return seen;
    }

    /** How the field at a path is read. */
    Reading reading(List<String> path, RelDataType type) {
        boolean declared = path.size() == 1 && config.declared(path.get(0)).isPresent();
        long others = declared
                ? others(path, Reading.nativeTypes(Kind.of(type)))
                : at(path).filter(_field -> Kind.of(type) == Kind.TEXT)
                        .map(field -> field.count(Observed.OTHER))
                        .orElse(0L);
        boolean mixed = Kind.of(type) == Kind.TEXT
                && at(path).filter(Census::hasScalarsAmongText).isPresent();
        others += mixed && !declared ? others(path, Reading.nativeTypes(Kind.TEXT)) : 0;
        Reading.Mode plain = declared || mixed ? Reading.Mode.DECLARED : Reading.Mode.SAMPLED;
        Reading.Mode converting = declared || mixed ? Reading.Mode.THROUGH_TEXT : Reading.Mode.WITH_OTHERS;
        return new Reading(source + "." + name, path, type, others > 0 ? converting : plain, misfitAsNull());
    }
}
