package dev.mullion.engine.run;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;

/** Words for the executor's failures that are not errors in a value. */
final class ExecutorErrors {
    private ExecutorErrors() {}

    static MullionException of(String message, Exception cause) {
        String firstLine = message.lines().findFirst().orElse("");
        if (message.contains("max_temp_directory_size")) {
            return new MullionException(
                    ErrorCode.LIMIT_EXCEEDED, "the running queries need more disk than limits.spill", null, cause);
        }
        if (message.contains("Out of Memory Error")) {
            return new MullionException(
                    ErrorCode.OUT_OF_MEMORY,
                    "the query needs more than limits.memory, even with spilling: " + firstLine,
                    null,
                    cause);
        }
        if (message.contains("Max expression depth") || message.contains("memory exhausted")) {
            return new MullionException(ErrorCode.LIMIT_EXCEEDED, "the statement is nested too deeply", null, cause);
        }
        if (message.contains("IO Error")) {
            return new MullionException(
                    ErrorCode.SOURCE_FAILED, "the engine could not use a file: " + firstLine, null, cause);
        }
        ErrorCode code = message.contains("Not implemented Error") ? ErrorCode.UNSUPPORTED : ErrorCode.INTERNAL;
        return new MullionException(code, "the engine could not run this query: " + firstLine, null, cause);
    }
}
