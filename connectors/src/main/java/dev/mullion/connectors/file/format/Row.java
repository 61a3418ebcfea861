package dev.mullion.connectors.file.format;

import java.util.Arrays;

/** The cells of the current record. One is filled again and again, so that reading allocates nothing. */
public final class Row {
    private Cell[] cells = {};
    private int size;
    private long line;

    void begin(long firstLine) {
        size = 0;
        line = firstLine;
    }

    Cell add() {
        if (size == cells.length) {
            if (size == RecordReader.MAX_FIELDS) {
                throw MalformedInput.pastLimit(line, "a record has more than " + RecordReader.MAX_FIELDS + " fields");
            }
            cells = Arrays.copyOf(cells, Math.min(RecordReader.MAX_FIELDS, size * 2 + 8));
            Arrays.setAll(cells, index -> index < size ? cells[index] : new Cell());
        }
        return cells[size++];
    }

    public int size() {
        return size;
    }

    public Cell cell(int index) {
        return cells[index];
    }

    /** The line on which the record starts, from 1. */
    public long line() {
        return line;
    }
}
