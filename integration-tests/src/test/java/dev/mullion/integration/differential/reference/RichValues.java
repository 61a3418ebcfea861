package dev.mullion.integration.differential.reference;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import com.google.common.collect.ComparisonChain;
import com.google.common.collect.Streams;
import com.google.common.net.InetAddresses;
import dev.mullion.integration.differential.model.Operation;
import dev.mullion.integration.differential.model.Rich;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The order and the functions of {@link Rich} values, on operands that are neither null nor faulty. */
public final class RichValues {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();
    private static final Pattern PERIOD_PART =
            Pattern.compile("([-+]?\\d+) (year|mon|day)|([-+]?)(\\d+):(\\d+):(\\d+)");
    private static final List<JsonNodeType> JSON_ORDER = List.of(
            JsonNodeType.NULL,
            JsonNodeType.STRING,
            JsonNodeType.NUMBER,
            JsonNodeType.BOOLEAN,
            JsonNodeType.ARRAY,
            JsonNodeType.OBJECT);

    private RichValues() {}

    private record Period(long months, long days, long seconds) {
        static Period of(Object value) {
            Period sum = new Period(0, 0, 0);
            for (Matcher part = PERIOD_PART.matcher(value.toString()); part.find(); ) {
                long count = Long.parseLong(part.group(part.group(1) == null ? 4 : 1));
                sum = part.group(1) == null
                        ? sum.plus(
                                new Period(
                                        0,
                                        0,
                                        count * 3600
                                                + Long.parseLong(part.group(5)) * 60
                                                + Long.parseLong(part.group(6))),
                                part.group(3).equals("-") ? -1 : 1)
                        : sum.plus(
                                part.group(2).equals("day")
                                        ? new Period(0, 1, 0)
                                        : new Period(part.group(2).equals("year") ? 12 : 1, 0, 0),
                                count);
            }
            return sum;
        }

        Period plus(Period other, long times) {
            return new Period(
                    months + times * other.months, days + times * other.days, seconds + times * other.seconds);
        }

        long length() {
            return (months * 30 + days) * 86_400 + seconds;
        }

        Rich value() {
            return new Rich(
                    Type.PERIOD,
                    months + " mon " + days + " day " + (seconds < 0 ? "-" : "") + "0:0:" + Math.abs(seconds));
        }
    }

    /** An address as its bits, and how many of them are its network's. */
    private record Address(String bits, int length) {
        static Address of(Object value) {
            String[] parts = value.toString().split("/", -1);
            byte[] bytes = InetAddresses.forString(parts[0]).getAddress();
            String bits = Strings.padStart(new BigInteger(1, bytes).toString(2), bytes.length * 8, '0');
            return new Address(bits, parts.length > 1 ? Integer.parseInt(parts[1]) : bits.length());
        }

        int compareTo(Address other) {
            int common = Math.min(length, other.length);
            return ComparisonChain.start()
                    .compare(bits.length(), other.bits.length())
                    .compare(bits.substring(0, common), other.bits.substring(0, common))
                    .compare(length, other.length)
                    .compare(bits, other.bits)
                    .result();
        }
    }

    public static int compare(Rich left, Rich right) {
        return switch (left.type().family()) {
            case ENUM -> Integer.compare(Type.LABELS.indexOf(left.text()), Type.LABELS.indexOf(right.text()));
            case CITEXT ->
                Order.compare(left.text().toLowerCase(Locale.ROOT), right.text().toLowerCase(Locale.ROOT));
            case INET -> Address.of(left).compareTo(Address.of(right));
            case PERIOD ->
                Long.compare(Period.of(left).length(), Period.of(right).length());
            case JSON -> compare(json(left), json(right));
            case ARRAY ->
                Comparators.lexicographical(Comparator.nullsLast(Comparator.<BigDecimal>naturalOrder()))
                        .compare(elements(left), elements(right));
            default -> left.text().compareTo(right.text());
        };
    }

    static Object sum(List<Object> periods) {
        return periods.stream()
                .map(Period::of)
                .reduce(new Period(0, 0, 0), (sum, each) -> sum.plus(each, 1))
                .value();
    }

    /** Unlike the others, it takes NULLs. */
    static Object pair(Object first, Object second) {
        return new Rich(Type.ARRAY, "[" + first + "," + second + "]");
    }

    /** An empty array has no element, even NULL. */
    static Object hasElement(Object array, Object value) {
        List<BigDecimal> elements = elements(array);
        if (elements.isEmpty() || (value != null && holds(array, (BigDecimal) value))) {
            return !elements.isEmpty();
        }
        return (value == null || elements.contains(null)) ? null : false;
    }

    static Object apply(Operation operation, List<Object> operands) {
        Object first = operands.get(0);
        Object last = operands.get(operands.size() - 1);
        return switch (operation) {
            case ADD_PERIODS, SUBTRACT_PERIODS ->
                Period.of(first)
                        .plus(Period.of(last), operation == Operation.ADD_PERIODS ? 1 : -1)
                        .value();
            case ADD_PERIOD ->
                Times.timestamp(first)
                        .plusMonths(Period.of(last).months)
                        .plusDays(Period.of(last).days)
                        .plusSeconds(Period.of(last).seconds);
            case IN_NETWORK -> {
                Address inner = Address.of(first);
                Address outer = Address.of(last);
                yield inner.bits.length() == outer.bits.length()
                        && inner.length >= outer.length
                        && inner.bits.startsWith(outer.bits.substring(0, outer.length));
            }
            case MEMBER ->
                json(first).has("a") ? new Rich(Type.JSON, json(first).get("a").toString()) : null;
            case MEMBER_TEXT -> json(first).has("a") ? json(first).get("a").asText() : null;
            case CONTAINS ->
                ((Rich) first).type().equals(Type.ARRAY)
                        ? elements(last).stream().allMatch(each -> holds(first, each))
                        : contains(
                                json(first),
                                json(first).isArray() && json(last).isValueNode()
                                        ? JSON.createArrayNode().add(json(last))
                                        : json(last));
            case OVERLAPS -> elements(last).stream().anyMatch(each -> holds(first, each));
            case ELEMENT -> {
                int index = ((BigDecimal) last).intValueExact();
                yield index < 1 || index > elements(first).size()
                        ? null
                        : elements(first).get(index - 1);
            }
            case CARDINALITY -> BigDecimal.valueOf(elements(first).size());
            default -> throw new IllegalArgumentException("not a function of a rich value: " + operation);
        };
    }

    private static boolean holds(Object array, BigDecimal element) {
        return element != null && elements(array).contains(element);
    }

    private static boolean contains(JsonNode whole, JsonNode part) {
        if (whole.getNodeType() != part.getNodeType() || part.isValueNode()) {
            return compare(whole, part) == 0;
        }
        return part.isArray()
                ? Streams.stream(part).allMatch(item -> Streams.stream(whole).anyMatch(own -> contains(own, item)))
                : part.properties().stream()
                        .allMatch(member ->
                                whole.has(member.getKey()) && contains(whole.get(member.getKey()), member.getValue()));
    }

    /** The tables' objects have names of one letter, and their empty arrays are not JSON. */
    private static int compare(JsonNode left, JsonNode right) {
        if (left.getNodeType() != right.getNodeType()) {
            return Integer.compare(JSON_ORDER.indexOf(left.getNodeType()), JSON_ORDER.indexOf(right.getNodeType()));
        }
        if (left.isValueNode()) {
            return left.isNumber()
                    ? left.decimalValue().compareTo(right.decimalValue())
                    : Order.compare(left.asText(), right.asText());
        }
        return left.size() != right.size()
                ? Integer.compare(left.size(), right.size())
                : Comparators.<JsonNode, JsonNode>lexicographical(RichValues::compare)
                        .compare(parts(left), parts(right));
    }

    private static List<JsonNode> parts(JsonNode whole) {
        return whole.isArray()
                ? Streams.stream(whole).toList()
                : whole.properties().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .flatMap(member -> Stream.of(TextNode.valueOf(member.getKey()), member.getValue()))
                        .toList();
    }

    private static List<BigDecimal> elements(Object array) {
        return Arrays.asList(Streams.stream(json(array))
                .map(item -> item.isNull() ? null : item.decimalValue())
                .toArray(BigDecimal[]::new));
    }

    private static JsonNode json(Object value) {
        try {
            return JSON.readTree(value.toString());
        } catch (JsonProcessingException malformed) {
            throw new IllegalArgumentException(malformed);
        }
    }
}
