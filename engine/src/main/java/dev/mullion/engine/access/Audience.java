package dev.mullion.engine.access;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Those to whom an admin has published a view or a table. */
public record Audience(boolean everyone, Set<String> users) {
    public static final Audience NOBODY = new Audience(false, Set.of());

    public boolean includes(String user) {
        return everyone || users.contains(user);
    }

    /** With these users too; none means all. */
    public Audience with(List<String> more, Predicate<String> exists) {
        for (String name : more) {
            if (!exists.test(name)) {
                throw ErrorCode.INVALID_ARGUMENT.error("there is no user " + name);
            }
        }
        return more.isEmpty() || everyone
                ? new Audience(true, Set.of())
                : new Audience(false, Set.copyOf(Each.concat(users, more)));
    }

    /** Without these; none means all. A name that is not in it is refused, so that a slip does not pass for a withdrawal. */
    public Audience without(List<String> fewer, String published) {
        if (fewer.isEmpty()) {
            return NOBODY;
        }
        if (!users.containsAll(fewer)) {
            throw ErrorCode.INVALID_ARGUMENT.error(published + " is published to " + (equals(NOBODY) ? "nobody" : this)
                    + ", so it cannot be withdrawn from " + String.join(", ", fewer));
        }
        return new Audience(false, Set.copyOf(Each.filter(users, name -> !fewer.contains(name))));
    }

    @Override
    public String toString() {
        return everyone ? "ALL" : String.join(", ", new TreeSet<>(users));
    }
}
