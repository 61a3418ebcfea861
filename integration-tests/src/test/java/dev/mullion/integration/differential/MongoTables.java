package dev.mullion.integration.differential;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.Sources;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.differential.model.Rich;
import dev.mullion.integration.differential.model.Sample;
import dev.mullion.integration.differential.model.Type;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.Decimal128;

/** The {@link Sample} tables as collections, with their types declared. */
final class MongoTables {
    private MongoTables() {}

    static Target.Opener load() {
        MongoDatabase database = MongoServer.create();
        Map<String, Object> declared = new HashMap<>();
        for (Sample table : Sample.values()) {
            database.createCollection(table.tableName());
            MongoCollection<BsonDocument> collection = database.getCollection(table.tableName(), BsonDocument.class);
            table.rows().forEach(row -> collection.insertOne(document(table.fields(), row)));
            Stream.of("s", "m", "d", "f")
                    .forEach(field -> collection.createIndex(new BsonDocument(field, new BsonInt32(1))));
            Map<String, String> columns = new LinkedHashMap<>();
            table.fields()
                    .forEach(field ->
                            columns.put(field.name(), field.declaration().replaceFirst(" NOT NULL.*", "")));
            declared.put(table.tableName(), Map.of("columns", columns));
        }
        return (source, options) -> {
            Map<String, Object> all = new HashMap<>(options);
            all.put("tables", declared);
            return Sources.open(MongoServer.config(source, database, all));
        };
    }

    /** NULL is now a null and now a missing field. */
    private static BsonDocument document(List<Sample.Field> fields, List<Object> row) {
        BsonDocument document = new BsonDocument();
        int id = ((BigDecimal) row.get(0)).intValueExact();
        for (int place = 0; place < fields.size(); place++) {
            if (row.get(place) != null) {
                document.append(fields.get(place).name(), value(row.get(place), fields.get(place), id));
            } else if (id % 2 == 0) {
                document.append(fields.get(place).name(), BsonNull.VALUE);
            }
        }
        return document;
    }

    /** BSON has no microseconds and no 38 digits, so those are held as text. Numbers come in each type that holds them. */
    private static BsonValue value(Object value, Sample.Field field, int id) {
        if (value instanceof Rich rich) {
            return rich.type().equals(Type.JSON) || rich.type().equals(Type.ARRAY)
                    ? BsonDocument.parse("{v: " + rich + "}").get("v")
                    : new BsonString(rich.text());
        }
        if (value instanceof BigDecimal number) {
            if (field.declaration().startsWith("DECIMAL(38")) {
                return new BsonString(number.toPlainString());
            }
            if (id % 3 == 0 && number.precision() <= 15) {
                return new BsonDouble(number.doubleValue());
            }
            return number.scale() == 0 && id % 5 != 0
                    ? new BsonInt64(number.longValueExact())
                    : new BsonDecimal128(new Decimal128(number));
        }
        if (value instanceof Double number) {
            return new BsonDouble(number);
        }
        if (value instanceof Boolean truth) {
            return BsonBoolean.valueOf(truth);
        }
        return value instanceof LocalDate date
                ? new BsonDateTime(date.atStartOfDay().toInstant(ZoneOffset.UTC).toEpochMilli())
                : new BsonString(Values.text(value));
    }
}
