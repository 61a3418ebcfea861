package dev.mullion.server.config;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.Allowance;
import dev.mullion.engine.access.Policy;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.plan.Each;
import dev.mullion.server.access.Account;
import dev.mullion.server.access.PasswordHash;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the config's {@code users}. */
final class UsersReader {
    /** No colon, at which HTTP Basic splits. */
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@-]{0,99}");

    private UsersReader() {}

    static List<Account> read(OptionMap root, List<SourceConfig> sources) {
        OptionMap listed = root.section("users");
        if (root.keys().contains("users") && listed.keys().isEmpty()) {
            throw root.error("users", "lists nobody; add a user, or remove the key to serve with no login");
        }
        RolesReader reader = new RolesReader(sources);
        Map<String, RolesReader.Defined> roles = reader.read(root.section("roles"));
        Allowance usual = RolesReader.allowance(root.section("limits"));
        return Each.map(listed.keys(), name -> account(name, listed, reader, roles, usual));
    }

    private static Account account(
            String name,
            OptionMap listed,
            RolesReader reader,
            Map<String, RolesReader.Defined> roles,
            Allowance usual) {
        if (!NAME.matcher(name).matches()) {
            throw listed.error(name, "a user's name holds at most 100 letters, digits, _ . @ and -");
        }
        if (name.equalsIgnoreCase(User.OPERATOR.name())) {
            throw listed.error(name, "this name is reserved for work that needs no login");
        }
        OptionMap options = listed.section(name);
        if (options.keys().contains("password")) {
            throw options.error("password", "give password_hash, which mullion hash-password makes");
        }
        Optional<String> hash = options.text("password_hash");
        OptionMap settings = options.section("defaults");
        ConfigReader.defaults(settings);
        List<RolesReader.Defined> given = Each.map(
                options.texts("roles"),
                role -> Optional.ofNullable(roles.get(role))
                        .orElseThrow(() -> options.error(
                                "roles",
                                "the config has no role " + role + Suggestions.didYouMean(role, roles.keySet()))));
        User user = new User(
                name,
                options.flag("admin").orElse(false),
                Each.concat(List.of(reader.granting("", options)), Each.map(given, RolesReader.Defined::role)),
                settings.keys().stream()
                        .collect(Collectors.toMap(
                                key -> key, key -> settings.text(key).orElseThrow())),
                options.duration("query_timeout"),
                RolesReader.allowance(options)
                        .or(given.stream()
                                .map(RolesReader.Defined::allowance)
                                .reduce(Allowance.USUAL, Allowance::atLeast))
                        .or(usual));
        requireFitPolicies(user, options);
        options.rejectUnknownKeys();
        PasswordHash password = PasswordHash.parse(hash.orElseThrow(
                        () -> listed.error(name, "needs a password_hash; mullion hash-password makes one")))
                .orElseThrow(() -> options.error("password_hash", "is not one that mullion hash-password makes"));
        return new Account(user, password);
    }

    private static void requireFitPolicies(User user, OptionMap options) {
        if (user.admin() && !user.policies().isEmpty()) {
            throw options.error(
                    "roles", "an admin reads everything, so no policy could hold; remove admin or the role");
        }
        Map<String, String> masks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Policy mask : Each.filter(user.policies(), Policy::isMask)) {
            if (!masks.computeIfAbsent(mask.target(), _column -> mask.expression())
                    .equals(mask.expression())) {
                throw options.error("roles", "these give " + mask.target() + " two different masks");
            }
        }
    }
}
