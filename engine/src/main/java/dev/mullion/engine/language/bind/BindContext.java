package dev.mullion.engine.language.bind;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.plan.type.Kind;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query is bound against.
 *
 * @param definitions the connection's named relations, oldest first; each sees only those before it
 * @param parameters a value for each {@code ?}: null, of a Java class that {@link Kind} names, or a {@link ParameterValue}
 * @param now the statement's {@code now()}
 * @param refusesNonFinite whether every window aggregate fails on NaN and the infinities, as the monitors do
 */
public record BindContext(
        Catalog catalog,
        List<Statement.Definition> definitions,
        List<@Nullable Object> parameters,
        ZoneId zone,
        Instant now,
        boolean refusesNonFinite,
        DecimalScales scales,
        Compatibility compatibility) {}
