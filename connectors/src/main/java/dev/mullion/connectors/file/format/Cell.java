package dev.mullion.connectors.file.format;

import java.nio.charset.StandardCharsets;

/** One field of the current record, as UTF-8 in its reader's buffer. It is overwritten by the next record. */
public final class Cell {
    /** What the format itself says of a value. */
    public enum Token {
        NULL,
        BOOLEAN,
        NUMBER,
        STRING,
        /** The text of a value that MongoDB holds as a UUID. */
        UUID,
        /** Binary data, in hexadecimal. */
        BYTES,
        /** An object or array, as compact JSON. */
        NESTED,
        /** Text from a format that has no types. */
        UNTYPED
    }

    private static final byte[] EMPTY = {};

    private String name = "";
    private Token token = Token.NULL;
    private byte[] bytes = EMPTY;
    private int start;
    private int end;
    private boolean portable;

    public static Cell of(Token token, String text) {
        Cell cell = new Cell();
        cell.set("", token, text);
        return cell;
    }

    void set(String field, Token kind, byte[] buffer, int from, int to) {
        name = field;
        token = kind;
        bytes = buffer;
        start = from;
        end = to;
        portable = true;
    }

    void set(String field, Token kind, String text) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        set(field, kind, encoded, 0, encoded.length);
    }

    void markUnportable() {
        portable = false;
    }

    public String name() {
        return name;
    }

    public Token token() {
        return token;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Whether DuckDB's reader gives the same text for it. */
    public boolean isPortable() {
        return portable;
    }

    public String text() {
        return new String(bytes, start, end - start, StandardCharsets.UTF_8);
    }
}
