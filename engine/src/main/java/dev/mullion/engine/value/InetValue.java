package dev.mullion.engine.value;

import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import dev.mullion.plan.type.Types;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of an INET.
 *
 * @param bits the address, a character for each of its 32 or 128 bits
 * @param length how many of them are the network's
 */
record InetValue(String bits, int length) {
    private static final Pattern SYNTAX = Pattern.compile("([0-9a-fA-F:.]{2,45})(?:/(\\d{1,3}))?");
    private static final int V4 = 32;
    private static final int V6 = 128;
    private static final String MAPPED = "0".repeat(80) + "1".repeat(16);

    static InetValue parse(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
            throw TextValues.unreadable(text, Types.INET);
        }
        byte[] bytes = InetAddresses.forString(parts.group(1)).getAddress();
        String own = Strings.padStart(new BigInteger(1, bytes).toString(2), bytes.length * Byte.SIZE, '0');
        // Java takes an IPv4 address inside an IPv6 one for that address.
        String bits = own.length() == V4 && parts.group(1).contains(":") ? MAPPED + own : own;
        int length = parts.group(2) == null ? bits.length() : Integer.parseInt(parts.group(2));
        if (length > bits.length()) {
            throw TextValues.unreadable(text, Types.INET);
        }
        return new InetValue(bits, length);
    }

    /** As PostgreSQL writes it. */
    String text() {
        String last = InetAddresses.fromIPv4BigInteger(new BigInteger(bits.substring(bits.length() - V4), 2))
                .getHostAddress();
        boolean holdsV4 = bits.indexOf('1') >= V6 - V4 && bits.indexOf('1') < V6 - V4 / 2;
        String address = bits.length() == V4
                ? last
                : bits.startsWith(MAPPED)
                        ? "::ffff:" + last
                        : holdsV4
                                ? "::" + last
                                : InetAddresses.toAddrString(InetAddresses.fromIPv6BigInteger(new BigInteger(bits, 2)));
        return length == bits.length() ? address : address + "/" + length;
    }

    /** IPv4 comes first, a network before those within it, and then the addresses decide. */
    String key() {
        return (bits.length() == V4 ? "4" : "6") + bits.substring(0, length) + "/" + bits.substring(length);
    }

    boolean contains(InetValue other) {
        return bits.length() == other.bits.length()
                && length <= other.length
                && bits.regionMatches(0, other.bits, 0, length);
    }
}
