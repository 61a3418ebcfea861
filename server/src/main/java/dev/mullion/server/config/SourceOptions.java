package dev.mullion.server.config;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arguments of {@code --option}, which stand in for keys of a source's entry in the config. */
public final class SourceOptions {
    static final SourceOptions NONE = new SourceOptions(List.of(), Map.of());

    /** Narrow, so that a secret behind a mistyped equals sign does not become a key, which an error would repeat. */
    private static final String WORD = "[\\p{L}\\p{N}_-]++";

    private static final Pattern KEY = Pattern.compile("\\.(?:(" + WORD + ")|\"([^\"]++)\")");
    private static final Pattern ARGUMENT =
            Pattern.compile("(?s)(?<source>" + WORD + ")(?<keys>(?:" + KEY + "){1,20})=(?<value>.*)");

    private final List<Assignment> assignments;
    private final Map<String, String> environment;

    private record Assignment(String source, List<String> keys, String value) {}

    /** Takes each {@code ${NAME}} in a value from the environment. */
    public SourceOptions(List<String> arguments, Map<String, String> environment) {
        this.assignments = Each.map(arguments, SourceOptions::parse);
        this.environment = environment;
    }

    /** Fails if an option is for none of these sources. */
    public void checkNames(List<SourceConfig> sources) {
        List<String> names = Each.map(sources, SourceConfig::name);
        for (Assignment assignment : assignments) {
            if (names.stream().noneMatch(assignment.source::equalsIgnoreCase)) {
                throw ErrorCode.CONFIG.error("--option: neither --source nor the config has a source "
                        + assignment.source + Suggestions.didYouMean(assignment.source, names));
            }
        }
    }

    boolean isEmpty() {
        return assignments.isEmpty();
    }

    /** Writes a source's options over its entry. A key that is given several times holds a list. */
    void applyTo(String source, OptionMap entry) {
        YamlReader reader = new YamlReader(environment);
        Map<List<String>, List<String>> values = new LinkedHashMap<>();
        assignments.stream()
                .filter(assignment -> assignment.source.equalsIgnoreCase(source))
                .forEach(assignment -> values.computeIfAbsent(assignment.keys, keys -> new ArrayList<>())
                        .add(assignment.value));
        values.forEach((keys, texts) -> entry.put(
                keys,
                texts.size() == 1
                        ? reader.argument(texts.get(0))
                        : Each.map(texts, text -> reader.argument(text).text())));
    }

    private static Assignment parse(String argument) {
        Matcher parts = ARGUMENT.matcher(argument);
        if (!parts.matches()) {
            throw ErrorCode.CONFIG.error(
                    "--option takes NAME.KEY=VALUE, such as sales.encoding=windows-1252; put a key in double quotes"
                            + " if it holds more than letters, digits, _ and -");
        }
        List<String> keys = KEY.matcher(parts.group("keys"))
                .results()
                .map(key -> key.group(1) == null ? key.group(2) : key.group(1))
                .toList();
        return new Assignment(parts.group("source"), keys, parts.group("value"));
    }
}
