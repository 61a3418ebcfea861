package dev.mullion.integration.benchmark;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A way to run queries in one contender. */
interface Client extends AutoCloseable {
    /** Stops the query if it has not ended within the cap. */
    Run run(String query, Duration cap);

    @Override
    void close();

    /** Waits for work that may not heed an interrupt; {@code stop} must end it. */
    static Run within(ExecutorService thread, Duration cap, Callable<Run> work, Runnable stop) {
        try {
            return thread.submit(work).get(cap.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException late) {
            stop.run();
            return new Run.TimedOut();
        } catch (ExecutionException failure) {
            stop.run();
            return Run.failed(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    /** Defines, before a query, those of the given tables that it may name. */
    static String define(Map<String, String> tables, String query) {
        String definitions = tables.entrySet().stream()
                .filter(table -> Pattern.compile("\\b" + table.getKey() + "\\b")
                        .matcher(query)
                        .find())
                .map(table -> table.getKey() + " AS (" + table.getValue() + ")")
                .collect(Collectors.joining(", "));
        if (definitions.isEmpty()) {
            return query;
        }
        return "WITH " + definitions
                + (query.startsWith("WITH ") ? "," + query.substring("WITH".length()) : " " + query);
    }
}
