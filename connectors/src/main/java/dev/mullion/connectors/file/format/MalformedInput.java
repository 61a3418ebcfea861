package dev.mullion.connectors.file.format;

import dev.mullion.engine.error.ErrorCode;

/** A fault in an input, on its way to {@link RecordReader}, which knows the input's name and whether to skip. */
final class MalformedInput extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final long line;
    final ErrorCode code;

    /** Whether the parser can go on with the next record. */
    final boolean skippable;

    private MalformedInput(long line, String problem, ErrorCode code, boolean skippable) {
        super(problem, null, false, false);
        this.line = line;
        this.code = code;
        this.skippable = skippable;
    }

    static MalformedInput record(long line, String problem) {
        return new MalformedInput(line, problem, ErrorCode.MALFORMED_INPUT, true);
    }

    /** After this there is no telling where records start, or how many are lost. */
    static MalformedInput input(long line, String problem) {
        return new MalformedInput(line, problem, ErrorCode.MALFORMED_INPUT, false);
    }

    static MalformedInput pastLimit(long line, String problem) {
        return new MalformedInput(line, problem + ", which is the limit", ErrorCode.LIMIT_EXCEEDED, false);
    }

    static MalformedInput tooLong(long line) {
        return pastLimit(line, "a record is longer than " + (RecordReader.MAX_RECORD_BYTES >> 20) + " MB");
    }
}
