package dev.mullion.engine.admin.report;

import dev.mullion.engine.access.User;
import dev.mullion.plan.Column;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table of the source {@code system}.
 *
 * @param rows those that a user may see, made anew for each query
 */
public record SystemTable(String name, List<Column> columns, Function<User, List<List<@Nullable Object>>> rows) {}
