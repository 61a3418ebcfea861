package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.Statement;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** Turns a parsed query into a plan. */
public final class Binder {
    private Binder() {}

    /**
     * Binds the query, or fails with a {@link MullionException} that has a position.
     *
     * @param lifting if present, the plan has slots for the constants that it takes
     */
    public static BoundQuery bind(Statement.Query query, BindContext context, Optional<LiteralLifting> lifting) {
        return bind(query, context, lifting, false);
    }

    /** Binds a query that may read APPENDS. Its plan holds {@link AppendedRows} and {@link TumbledRows}, and cannot run as it is. */
    public static BoundQuery bindContinuous(Statement.Query query, BindContext context) {
        return bind(query, context, Optional.empty(), true);
    }

    private static BoundQuery bind(
            Statement.Query query, BindContext context, Optional<LiteralLifting> lifting, boolean continuous) {
        Binding binding = null;
        while (true) {
            try {
                binding = binding == null
                        ? new Binding(context, query.parameters(), lifting, continuous)
                        : binding.again();
                BoundQuery bound = bind(query, binding);
                if (!binding.hasWidened()) {
                    return bound;
                }
            } catch (MullionException | StackOverflowError failure) {
                if (binding == null || !binding.hasWidened()) {
                    throw MullionException.of(failure).at(query.position());
                }
            }
        }
    }

    private static BoundQuery bind(Statement.Query query, Binding binding) {
        Environment top = Environment.of(binding);
        Relation result = CatalogCasts.shown(QueryBinder.bind(query.body(), top), top);
        RelNode plan = result.ordered();
        PlanSize.check(plan);
        return new BoundQuery(
                binding.withWholeDocuments(UnrepeatablePlans.withoutLoneUses(plan)),
                result.names(),
                binding.parameterTypes(),
                binding.warnings(),
                binding.reads(),
                binding.functions().readsClock(),
                binding.functions().fitting().positions());
    }
}
