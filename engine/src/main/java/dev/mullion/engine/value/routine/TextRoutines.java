package dev.mullion.engine.value.routine;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Types;
import java.text.Normalizer;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.EditDistance;
import org.apache.commons.text.similarity.HammingDistance;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** The functions of text and bytes that no source is sent. */
final class TextRoutines {
    /** The work is the product of the two lengths. */
    private static final long MOST_PAIRS = 1_000_000;

    private TextRoutines() {}

    static void addTo(RoutineTable table) {
        table.add(
                "LEVENSHTEIN LEVENSHTEIN_DISTANCE",
                "(text, text)",
                Types.INTEGER,
                call -> distance(call, LevenshteinDistance.getDefaultInstance()));
        table.add("HAMMING_DISTANCE", "(text, text)", Types.INTEGER, call -> distance(call, new HammingDistance()));
        table.add(
                "NORMALIZE",
                "(text [, text])",
                Types.TEXT,
                call -> Normalizer.normalize(
                        call.text(0),
                        Normalizer.Form.valueOf(call.text(1, "NFC").toUpperCase(Locale.ROOT))));
        table.add(
                "SPLIT STRING_SPLIT",
                "(text, text [, integer])",
                RoutineTable.TEXTS,
                call -> RoutineCall.array(Splitter.on(call.text(1))
                        .limit((int) call.whole(2, Integer.MAX_VALUE))
                        .splitToStream(call.text(0))
                        .map(RoutineCall::string)));
        table.takingNulls().add("STRING_TO_ARRAY", "(text, text [, text])", RoutineTable.TEXTS, TextRoutines::toArray);
        table.add(
                "SPLIT_TO_MAP",
                "(text, text, text)",
                Types.map(Types.TEXT, Types.TEXT),
                call -> new Json.Members(Maps.transformValues(
                        call.text(0).isEmpty()
                                ? Map.of()
                                : Splitter.on(call.text(1))
                                        .withKeyValueSeparator(call.text(2))
                                        .split(call.text(0)),
                        RoutineCall::string)));
        table.add("_NTH_POSITION", "(text, text, integer)", Types.INTEGER, TextRoutines::nthPosition);
        bytes(table);
    }

    @SuppressWarnings("deprecation") // users ask for the weak digests by name
    private static void bytes(RoutineTable table) {
        Map.of(
                        "_MD5",
                        Hashing.md5(),
                        "SHA1",
                        Hashing.sha1(),
                        "SHA256",
                        Hashing.sha256(),
                        "SHA384",
                        Hashing.sha384(),
                        "SHA512",
                        Hashing.sha512())
                .forEach((name, hash) -> table.add(
                        name,
                        "(bytes)",
                        Types.BINARY,
                        call -> hash.hashBytes(call.bytes(0)).asBytes()));
        table.add(
                "CRC32",
                "(bytes)",
                Types.BIGINT,
                call -> Hashing.crc32().hashBytes(call.bytes(0)).padToLong());
        table.add(
                "TO_BASE64", "(bytes)", Types.TEXT, call -> Base64.getEncoder().encodeToString(call.bytes(0)));
        table.add(
                "FROM_BASE64",
                "(text)",
                Types.BINARY,
                call -> Base64.getDecoder().decode(call.text(0)));
        table.add(
                "ENCODE",
                "(bytes, text)",
                Types.TEXT,
                call -> isHex(call)
                        ? HexFormat.of().formatHex(call.bytes(0))
                        : Base64.getEncoder().encodeToString(call.bytes(0)).replaceAll("(.{75}[^=])", "$1\n"));
        table.add("DECODE", "(text, text)", Types.BINARY, call -> {
            String digits = CharMatcher.whitespace().removeFrom(call.text(0));
            return isHex(call)
                    ? HexFormat.of().parseHex(digits)
                    : Base64.getDecoder().decode(digits);
        });
    }

    private static boolean isHex(RoutineCall call) {
        if (!call.text(1).matches("(?i)hex|base64")) {
            throw RoutineCall.invalid("bytes are written as 'hex' or 'base64', not " + TextValues.shown(call.text(1)));
        }
        return call.text(1).equalsIgnoreCase("hex");
    }

    /** The library counts chars, so each code point is given one. */
    private static int distance(RoutineCall call, EditDistance<Integer> measure) {
        if ((long) call.text(0).length() * call.text(1).length() > MOST_PAIRS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "the lengths of two texts whose distance is taken may have a product of at most " + MOST_PAIRS);
        }
        Map<Integer, Character> letters = new HashMap<>();
        UnaryOperator<String> narrow = text -> text.codePoints()
                .mapToObj(point -> letters.computeIfAbsent(point, _point -> (char) letters.size())
                        .toString())
                .collect(Collectors.joining());
        return measure.apply(narrow.apply(call.text(0)), narrow.apply(call.text(1)));
    }

    /** A NULL separator parts every character, and an empty one none. The third operand is the text that stands for NULL. */
    private static @Nullable Json toArray(RoutineCall call) {
        if (!call.has(0)) {
            return null;
        }
        String text = call.text(0);
        Stream<String> parts = text.isEmpty() || !call.has(1)
                ? text.codePoints().mapToObj(Character::toString)
                : call.text(1).isEmpty()
                        ? Stream.of(text)
                        : Splitter.on(call.text(1)).splitToStream(text);
        return RoutineCall.array(
                parts.map(part -> RoutineCall.string(call.has(2) && part.equals(call.text(2)) ? null : part)));
    }

    /** A negative count goes from the end. */
    private static int nthPosition(RoutineCall call) {
        String text = call.text(0);
        long count = call.whole(2);
        if (count == 0) {
            throw RoutineCall.invalid("STRPOS counts instances from 1, or from -1 at the end");
        }
        if (call.text(1).isEmpty()) {
            return 1;
        }
        int at = count > 0 ? -1 : text.length();
        for (long found = 0; found < Math.abs(count); found++) {
            at = count > 0 ? text.indexOf(call.text(1), at + 1) : text.lastIndexOf(call.text(1), at - 1);
            if (at < 0) {
                return 0;
            }
        }
        return text.codePointCount(0, at) + 1;
    }
}
