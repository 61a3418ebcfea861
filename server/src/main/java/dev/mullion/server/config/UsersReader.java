package dev.mullion.server.config;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.plan.Each;
import dev.mullion.server.access.Account;
import dev.mullion.server.access.PasswordHash;
import java.util.List;
import java.util.Optional;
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
        List<String> names = Each.map(sources, SourceConfig::name);
        return Each.map(listed.keys(), name -> account(name, listed, names));
    }

    private static Account account(String name, OptionMap listed, List<String> sources) {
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
        User user = new User(
                name,
                options.flag("admin").orElse(false),
                Each.map(options.texts("sources"), text -> grant(text, options, sources)),
                settings.keys().stream()
                        .collect(Collectors.toMap(
                                key -> key, key -> settings.text(key).orElseThrow())),
                options.duration("query_timeout"));
        options.rejectUnknownKeys();
        PasswordHash password = PasswordHash.parse(hash.orElseThrow(
                        () -> listed.error(name, "needs a password_hash; mullion hash-password makes one")))
                .orElseThrow(() -> options.error("password_hash", "is not one that mullion hash-password makes"));
        return new Account(user, password);
    }

    private static Grant grant(String text, OptionMap options, List<String> sources) {
        Grant grant;
        try {
            grant = Grant.parse(text);
        } catch (MullionException malformed) {
            throw options.error("sources", malformed.detail());
        }
        if (sources.stream().noneMatch(grant::names) && !grant.names(Catalog.VIEWS)) {
            String source = grant.path().get(0).text();
            throw options.error(
                    "sources", "the config has no source " + source + Suggestions.didYouMean(source, sources));
        }
        return grant;
    }
}
