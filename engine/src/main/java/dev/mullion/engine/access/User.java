package dev.mullion.engine.access;

import dev.mullion.engine.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Whom a statement runs for. Two equal users may read the same things.
 *
 * @param admin whether they read every source, and see and stop everyone's queries
 * @param defaults the settings with which their sessions start, where those differ from the server's
 * @param queryTimeout their own deadline, in place of the server's
 */
public record User(
        String name,
        boolean admin,
        List<Role> roles,
        Map<String, String> defaults,
        Optional<Duration> queryTimeout,
        Allowance allowance) {
    /** Whoever can read the config: the user where there is no login, and of the server's own work. */
    public static final User OPERATOR = new User("operator", true, List.of());

    public User {
        roles = List.copyOf(roles);
        defaults = Map.copyOf(defaults);
    }

    public User(String name, boolean admin, List<Grant> grants) {
        this(name, admin, new Role("", grants, List.of(), List.of()));
    }

    public User(String name, boolean admin, Role role) {
        this(name, admin, List.of(role), Map.of(), Optional.empty(), Allowance.USUAL);
    }

    /** Those of all their roles. */
    public List<Grant> grants() {
        return roles.stream().flatMap(role -> role.grants().stream()).toList();
    }

    /** Those of all their roles, some of which another role may lift. */
    public List<Policy> policies() {
        return roles.stream().flatMap(role -> role.policies().stream()).toList();
    }

    /** Whether they may see, change and stop what the user of that name has made. */
    public boolean controls(String owner) {
        return admin || name.equals(owner);
    }

    /** Refuses anyone but an admin; the action reads like "publish a view". */
    public void requireAdmin(String action) {
        if (!admin) {
            throw ErrorCode.PERMISSION_DENIED.error("only an admin may " + action);
        }
    }
}
