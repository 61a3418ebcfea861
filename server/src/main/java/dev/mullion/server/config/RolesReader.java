package dev.mullion.server.config;

import com.google.common.collect.Maps;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.Allowance;
import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.Policy;
import dev.mullion.engine.access.Role;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Reads the config's {@code roles}, and the keys that a user has in common with a role. */
final class RolesReader {
    private final List<String> sources;

    /** A role, and what its users may hold. */
    record Defined(Role role, Allowance allowance) {}

    RolesReader(List<SourceConfig> sources) {
        this.sources = Each.map(sources, SourceConfig::name);
    }

    Map<String, Defined> read(OptionMap listed) {
        return Maps.toMap(listed.keys(), name -> {
            OptionMap options = listed.section(name);
            Role granting = granting(name, options);
            Defined defined = new Defined(
                    new Role(name, granting.grants(), policies(options, granting.grants()), granting.writes()),
                    allowance(options));
            options.rejectUnknownKeys();
            return defined;
        });
    }

    /** A role with no policy. */
    Role granting(String name, OptionMap options) {
        return new Role(
                name, grants(options, "sources", Catalog.VIEWS), List.of(), grants(options, "writes", Catalog.LOCAL));
    }

    static Allowance allowance(OptionMap options) {
        Allowance allowance = new Allowance(options.number("user_queries", 1, 10_000), options.size("user_memory"));
        if (allowance.bytes().filter(bytes -> bytes < 1 << 20).isPresent()) {
            throw options.error("user_memory", "must be at least 1MB");
        }
        return allowance;
    }

    private List<Grant> grants(OptionMap options, String key, String builtIn) {
        return Each.map(options.texts(key), text -> {
            Grant grant = placed(options, key, () -> Grant.parse(text));
            if (sources.stream().noneMatch(grant::names) && !grant.names(builtIn)) {
                String source = grant.path().get(0).text();
                throw options.error(
                        key, "the config has no source " + source + Suggestions.didYouMean(source, sources));
            }
            return grant;
        });
    }

    private List<Policy> policies(OptionMap options, List<Grant> grants) {
        OptionMap rows = options.section("rows");
        OptionMap masks = options.section("masks");
        List<Policy> policies = new ArrayList<>();
        rows.keys()
                .forEach(table -> policies.add(placed(rows, table, () -> Policy.rows(table, expression(rows, table)))));
        masks.keys()
                .forEach(column ->
                        policies.add(placed(masks, column, () -> Policy.mask(column, expression(masks, column)))));
        options.texts("hide").forEach(column -> policies.add(placed(options, "hide", () -> Policy.hidden(column))));
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Policy policy : policies) {
            String source = policy.table().get(0).text();
            if (sources.stream().noneMatch(policy::isIn) || grants.stream().noneMatch(grant -> grant.names(source))) {
                throw options.error(
                        policy.kind(), policy.target() + " is not in a configured source that this role grants");
            }
            if (policy.column().isPresent() && !columns.add(policy.target())) {
                throw options.error(policy.kind(), policy.target() + " is masked or hidden twice");
            }
        }
        return policies;
    }

    /** A parameter would take its value from the user's statement. */
    private static String expression(OptionMap options, String key) {
        String text = options.text(key).orElse("").strip();
        if (text.isEmpty()) {
            throw ErrorCode.CONFIG.error("needs a SQL expression, in quotes");
        }
        // Without the parentheses, text that closes one and opens another does not parse.
        Script.parse("SELECT " + text);
        List<Statement> parsed = Script.parse("SELECT (" + text + "\n)");
        if (parsed.size() != 1 || !(parsed.get(0) instanceof Statement.Query query) || query.parameters() > 0) {
            throw ErrorCode.CONFIG.error("must be one SQL expression, with no parameter");
        }
        return text;
    }

    private static <T> T placed(OptionMap options, String key, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (MullionException malformed) {
            throw options.error(key, malformed.detail());
        }
    }
}
