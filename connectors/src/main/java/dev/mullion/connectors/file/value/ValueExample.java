package dev.mullion.connectors.file.value;

import dev.mullion.connectors.file.format.Cell;
import dev.mullion.connectors.file.format.Row;

/** A value and where it stands, for a message. */
record ValueExample(String text, String input, long line) {
    private static final int LONGEST = 60;

    /** The record that is being looked at. */
    record Place(String input, Row row) {
        ValueExample of(Cell cell) {
            String text = cell.text();
            return new ValueExample(
                    text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text, input, row.line());
        }
    }

    @Override
    public String toString() {
        return "'" + text + "' (" + input + ", line " + line + ")";
    }
}
