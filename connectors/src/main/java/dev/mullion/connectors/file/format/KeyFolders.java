package dev.mullion.connectors.file.format;

import com.google.common.collect.Maps;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;

/** The columns that folders named {@code key=value} give the files inside them. */
public final class KeyFolders {
    private static final Set<String> NULLS = Set.of("", "NULL", "__HIVE_DEFAULT_PARTITION__");

    private KeyFolders() {}

    /** One folder's. Its type holds the key's values in all of the table's folders. */
    public record Value(String key, Optional<String> text, RelDataType type) {}

    /** For each of a table's files, the values of the folders between the table's own and the file. */
    public static Map<Path, List<Value>> of(Path root, List<Path> files) {
        Map<Path, Map<String, Optional<String>>> named = new HashMap<>();
        Map<String, Set<String>> texts = new HashMap<>();
        for (Path file : files) {
            Map<String, Optional<String>> values = named.computeIfAbsent(file, _file -> new LinkedHashMap<>());
            Path below = root.relativize(file);
            for (int depth = 0; depth < below.getNameCount() - 1; depth++) {
                String[] parts = below.getName(depth).toString().split("=", 2);
                if (parts.length == 2 && !parts[0].isEmpty()) {
                    Optional<String> text = Optional.of(parts[1])
                            .filter(value -> !NULLS.contains(value))
                            .map(KeyFolders::decoded);
                    values.put(decoded(parts[0]), text);
                    texts.computeIfAbsent(decoded(parts[0]), _key -> new HashSet<>())
                            .addAll(text.stream().toList());
                }
            }
        }
        Map<String, RelDataType> types = Map.copyOf(Maps.transformValues(texts, KeyFolders::type));
        return Maps.transformValues(
                named,
                values -> Each.map(
                        values.entrySet(),
                        value -> new Value(
                                value.getKey(), value.getValue(), Objects.requireNonNull(types.get(value.getKey())))));
    }

    /** Numbers with leading zeros stay text, as they do in a file. */
    private static RelDataType type(Set<String> texts) {
        if (!texts.isEmpty() && texts.stream().allMatch(text -> text.matches("0|-?[1-9]\\d{0,17}"))) {
            return Types.BIGINT;
        }
        RelDataType time =
                texts.stream().allMatch(text -> text.length() == "2000-01-01".length()) ? Types.DATE : Types.TIMESTAMP;
        boolean times = texts.stream()
                .allMatch(text -> text.matches("[-\\d]{10}(?:[ T][:.\\d]+)?")
                        && TextValues.tryParse(text, time, ZoneOffset.UTC).isPresent());
        return times && !texts.isEmpty() ? time : Types.TEXT;
    }

    private static String decoded(String text) {
        return URLDecoder.decode(
                text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
