package dev.mullion.engine.source;

import dev.mullion.engine.scope.QueryScope;
import java.util.Map;

/** A source that can tell which transactions might still add rows with times that are already past. */
public interface OpenTransactions extends Source {
    /** Those of others that are open now, each by a name that no later one has, with words for an admin. */
    Map<String, String> openTransactions(QueryScope scope);
}
