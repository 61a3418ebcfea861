package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.Version;
import dev.mullion.plan.Each;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A {@link FeatureCall} for one source.
 *
 * @param parts the text of the placeholders that name the function, and of those that only aggregates and windows have
 */
record SpelledCall(
        Speller speller,
        List<Sql> operands,
        RelDataType type,
        Optional<Frame> frame,
        boolean distinct,
        Map<String, String> parts)
        implements FeatureCall {

    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\{(?:([=<]?)(\\d|\\*)|(type|p|s|name|op|distinct|nulls|order|over))}");

    @Override
    public Version version() {
        return speller.profile().version();
    }

    @Override
    public String fill(String template) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(3) == null ? operandText(found.group(1), found.group(2)) : part(found.group(3))));
    }

    SpelledCall of(Enum<?> function) {
        Map<String, String> named = new HashMap<>(parts);
        named.put("name", function.name());
        named.put("op", function instanceof Scalar scalar ? scalar.symbol().orElse("") : "");
        return new SpelledCall(speller, operands, type, frame, distinct, named);
    }

    private String operandText(String key, String which) {
        boolean all = which.equals("*");
        List<Sql> chosen = all ? operands : List.of(operands.get(Integer.parseInt(which)));
        Function<Sql, String> text = switch (key) {
            case "=" -> speller::equalityKey;
            case "<" -> all ? speller::forcedOrderKey : speller::orderKey;
            default -> Sql::text;
        };
        return Each.text(chosen, text);
    }

    private String part(String name) {
        return switch (name) {
            case "type" -> speller.dialect().typeName(type);
            case "p" -> Integer.toString(type.getPrecision());
            case "s" -> Integer.toString(Types.scale(type));
            case "distinct" -> distinct ? "DISTINCT " : "";
            default -> parts.getOrDefault(name, "");
        };
    }
}
