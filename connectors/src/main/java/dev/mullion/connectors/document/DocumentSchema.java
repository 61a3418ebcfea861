package dev.mullion.connectors.document;

import com.google.common.collect.Streams;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The columns of some documents: the fields that were seen, then any others that the config declares.
 *
 * @param types by column name, in the columns' order
 */
public record DocumentSchema(List<Column> columns, Map<String, RelDataType> types) {
    /**
     * Applies the declared types to a census. A declared name with dots is a nested field, unless a field has it.
     *
     * @param typing gives the type of a top-level field that has none declared
     */
    public static DocumentSchema of(
            TypeCensus documents, TableConfig config, Function<TypeCensus, RelDataType> typing) {
        Map<String, RelDataType> types = new LinkedHashMap<>();
        documents.fields().forEach((name, field) -> types.put(name, typing.apply(field)));
        Map<String, RelDataType> seen = Map.copyOf(types);
        config.columns().forEach((name, type) -> declare(types, name, type));
        List<Column> columns = new ArrayList<>();
        types.forEach((name, type) -> {
            TypeCensus field = documents.fields().get(name);
            boolean mixed = type.equals(seen.get(name)) && !Types.holdsJson(type);
            columns.add(new Column(name, type, true, field != null && mixed ? note(field) : ""));
        });
        return new DocumentSchema(List.copyOf(columns), Collections.unmodifiableMap(types));
    }

    /** The type at the end of a path of objects. */
    public Optional<RelDataType> at(List<String> path) {
        Optional<RelDataType> type = Optional.ofNullable(types.get(path.get(0)));
        for (String step : path.subList(1, path.size())) {
            type = type.map(parent -> fields(parent).get(step));
        }
        return type;
    }

    private static String note(TypeCensus field) {
        return field.strays() == 0
                ? ""
                : field.strays() + " of the " + field.total() + " values seen are of another type, and are misfits";
    }

    private static void declare(Map<String, RelDataType> fields, String path, RelDataType type) {
        Optional<String> whole = new Name(path, false).among(fields.keySet());
        int dot = path.indexOf('.');
        if (whole.isPresent() || dot <= 0) {
            // JSON declared over an object or an array keeps what is known of its inside.
            fields.merge(
                    whole.orElse(path),
                    type,
                    (old, declared) -> Types.isJson(declared) && Types.holdsJson(old) ? old : declared);
            return;
        }
        String first = path.substring(0, dot);
        String parent = new Name(first, false).among(fields.keySet()).orElse(first);
        fields.put(parent, declareInside(fields.getOrDefault(parent, Types.JSON), path.substring(dot + 1), type));
    }

    private static RelDataType declareInside(RelDataType parent, String path, RelDataType type) {
        if (Kind.of(parent) == Kind.ARRAY) {
            return Types.array(declareInside(Types.element(parent), path, type));
        }
        Map<String, RelDataType> fields = fields(parent);
        declare(fields, path, type);
        return Types.row(List.copyOf(fields.keySet()), List.copyOf(fields.values()));
    }

    private static Map<String, RelDataType> fields(RelDataType type) {
        Map<String, RelDataType> fields = new LinkedHashMap<>();
        if (Kind.of(type) == Kind.ROW) {
            Streams.forEachPair(Types.names(type).stream(), Types.parts(type).stream(), fields::put);
        }
        return fields;
    }
}
