package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.DocumentSchema;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.engine.value.WideArithmetic;
import dev.mullion.plan.Column;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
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
        TypeCensus census,
        DocumentSchema fields,
        OptionalLong rowEstimate,
        boolean collated,
        boolean wantsAll)
        implements DocumentTable {

    /** Digits that a sampled decimal's type has beyond those seen, for larger values that the sample missed. */
    private static final int SPARE_DIGITS = 2;

    /** The columns that a census gives. */
    public static DocumentSchema columnsOf(TypeCensus census, TableConfig config) {
        return DocumentSchema.of(census, config, field -> typeOf(field, config));
    }

    /** A Decimal128 declares no scale, so it gets at least {@code numeric_scale}, where its size leaves room. */
    private static RelDataType typeOf(TypeCensus field, TableConfig config) {
        RelDataType seen = field.type();
        int room = Types.MAX_PRECISION - field.wholeDigits();
        boolean decimals = Kind.of(seen).isNumber()
                && field.count(ObservedType.DECIMAL) > 0
                && field.count(ObservedType.DOUBLE) == 0;
        if (!decimals || room < (config.scale().rounds() ? config.scale().decimals() : field.scale())) {
            return seen;
        }
        int scale = Math.min(room, Math.max(config.scale().decimals(), field.scale()));
        return Types.decimal(
                field.wholeDigits() + SPARE_DIGITS + scale <= MongoDb.SUMMED_DIGITS
                        ? MongoDb.SUMMED_DIGITS
                        : Types.MAX_PRECISION,
                scale);
    }

    @Override
    public List<Column> columns() {
        return fields.columns();
    }

    @Override
    public boolean holdsOnlyNulls(List<String> path) {
        return census.at(path).map(TypeCensus::holdsOnlyNulls).orElse(true);
    }

    @Override
    public boolean misfitAsNull() {
        return config.misfitAsNull();
    }

    /** The same table as another census shows it. */
    public MongoTable seenAs(TypeCensus other) {
        return new MongoTable(
                source, schema, name, config, other, columnsOf(other, config), rowEstimate, collated, wantsAll);
    }

    @Override
    public DocumentTable whole() {
        return new MongoTable(source, schema, name, config, census, fields, rowEstimate, collated, true);
    }

    @Override
    public boolean isGuessed(int column) {
        return true;
    }

    /** Whether the value can be read at a path of objects. */
    public boolean holds(List<String> path, BsonValue value) {
        return fields.at(path).filter(type -> reading(path, type).fits(value)).isPresent();
    }

    /** Whether a nested value has a part that the type of its place would not have been chosen for. */
    public boolean isOutgrownBy(List<String> path, BsonValue value, Predicate<Kind> counted) {
        return fields.at(path)
                .filter(type -> outgrows(path, type, value, counted))
                .isPresent();
    }

    private boolean outgrows(List<String> path, RelDataType type, BsonValue value, Predicate<Kind> counted) {
        Kind kind = Kind.of(type);
        if (kind == Kind.ARRAY && value.isArray()) {
            return value.asArray().stream().anyMatch(element -> outgrows(path, Types.element(type), element, counted));
        }
        if (kind == Kind.ROW && value.isDocument()) {
            return value.asDocument().entrySet().stream().anyMatch(member -> {
                int field = Types.names(type).indexOf(member.getKey());
                return field >= 0
                        && outgrows(
                                Each.concat(path, List.of(member.getKey())),
                                Types.parts(type).get(field),
                                member.getValue(),
                                counted);
            });
        }
        if (!counted.test(kind) || BsonValues.isNull(value)) {
            return false;
        }
        BigDecimal exact = kind.isExactNumber() ? BsonValues.exact(value) : null;
        boolean unforeseen = exact != null
                ? !WideArithmetic.holds(type, exact)
                : kind == Kind.TEXT && !value.isString() && holdsOnlyNulls(path);
        return unforeseen && !isDeclared(path);
    }

    private boolean isDeclared(List<String> path) {
        return IntStream.rangeClosed(1, path.size())
                .anyMatch(end -> config.declared(String.join(".", path.subList(0, end)))
                        .filter(type -> !Types.isJson(type))
                        .isPresent());
    }

    /** Whether the engine, which reads a nested value from JSON, and a pipeline read the sampled ones here alike. */
    boolean readsAlike(List<String> path, RelDataType type) {
        Kind kind = Kind.of(type);
        Set<ObservedType> plain = kind == Kind.TEXT ? Set.of(ObservedType.TEXT) : FieldReading.nativeTypes(kind);
        return Types.holdsJson(type) || (kind != Kind.DATE && others(path, plain) == 0);
    }

    /** How many sampled values at a path are of none of the types. */
    private long others(List<String> path, Set<ObservedType> types) {
        return census.at(path)
                .map(field ->
                        field.total() - types.stream().mapToLong(field::count).sum())
                .orElse(0L);
    }

    /** How the field at a path is read. */
    FieldReading reading(List<String> path, RelDataType type) {
        boolean declared = path.size() == 1 && config.declared(path.get(0)).isPresent();
        long others = declared
                ? others(path, FieldReading.nativeTypes(Kind.of(type)))
                : census.at(path)
                        .filter(_field -> Kind.of(type) == Kind.TEXT)
                        .map(field -> field.count(ObservedType.OTHER) + field.count(ObservedType.UUID))
                        .orElse(0L);
        boolean mixed = Kind.of(type) == Kind.TEXT
                && census.at(path).filter(TypeCensus::hasScalarsAmongText).isPresent();
        others += mixed && !declared ? others(path, FieldReading.nativeTypes(Kind.TEXT)) : 0;
        FieldReading.Mode plain = declared || mixed ? FieldReading.Mode.DECLARED : FieldReading.Mode.SAMPLED;
        FieldReading.Mode converting =
                declared || mixed ? FieldReading.Mode.THROUGH_TEXT : FieldReading.Mode.WITH_OTHERS;
        return new FieldReading(
                source + "." + name,
                path,
                type,
                others > 0 || Kind.of(type) == Kind.UUID ? converting : plain,
                misfitAsNull(),
                !isDeclared(path) && !(config.scale().rounds() && Kind.of(type) == Kind.DECIMAL));
    }
}
