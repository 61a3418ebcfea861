package dev.mullion.engine.source;

import dev.mullion.engine.access.User;
import dev.mullion.engine.scope.QueryScope;
import java.util.OptionalLong;

/**
 * Who asks a source for its tables, and for which statement.
 *
 * @param scope stops a look-up that takes long, and takes its warnings
 * @param notBefore the {@link System#nanoTime} before which nothing remembered may have been learnt
 */
public record Inquiry(User user, QueryScope scope, OptionalLong notBefore) {
    /** The operator's, which takes what is remembered. */
    public static Inquiry of(QueryScope scope) {
        return new Inquiry(User.OPERATOR, scope, OptionalLong.empty());
    }

    /** The operator's, which takes nothing that is remembered. */
    public static Inquiry anew(QueryScope scope) {
        return new Inquiry(User.OPERATOR, scope, OptionalLong.of(System.nanoTime()));
    }
}
