package dev.mullion.engine.run;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;

/** Words for the executor's failures that are not errors in a value. */
final class ExecutorErrors {
    private ExecutorErrors() {}

    static MullionException of(String message, Exception cause) {
        String firstLine = message.lines().findFirst().orElse("");
        if (message.contains("max_temp_directory_size")) {
            return ErrorCode.LIMIT_EXCEEDED.causedBy(cause, "the running queries need more disk than limits.spill");
        }
        if (message.contains("Out of Memory Error")) {
            return ErrorCode.OUT_OF_MEMORY.causedBy(
                    cause, "the query needs more than limits.memory, even with spilling: " + firstLine);
        }
        if (message.contains("Max expression depth") || message.contains("memory exhausted")) {
            return ErrorCode.LIMIT_EXCEEDED.causedBy(cause, "the statement is nested too deeply");
        }
        if (message.contains("IO Error") && message.contains(SpillFolder.PREFIX)) {
            return ErrorCode.SPILL_FAILED.causedBy(cause, "the engine could not use limits.spill_dir: " + firstLine);
        }
        if (message.contains("IO Error")) {
            return ErrorCode.SOURCE_FAILED.causedBy(cause, "the engine could not use a file: " + firstLine);
        }
        ErrorCode code = message.contains("Not implemented Error") ? ErrorCode.UNSUPPORTED : ErrorCode.INTERNAL;
        return code.causedBy(cause, "the engine could not run this query: " + firstLine);
    }
}
