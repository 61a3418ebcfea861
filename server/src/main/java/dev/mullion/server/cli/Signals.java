package dev.mullion.server.cli;

import dev.mullion.engine.error.MullionException;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.serve.Reloader;

/** What a server does when the system signals it. Ctrl-C is left to stop it at once. */
final class Signals {
    private Signals() {}

    /** SIGHUP reloads. SIGTERM drains the endpoint and then closes it. */
    static void install(Endpoint endpoint, Reloader reloader, Terminal terminal) {
        org.jline.utils.Signals.register("HUP", () -> reload(reloader, terminal));
        org.jline.utils.Signals.register("TERM", () -> stop(endpoint, terminal));
    }

    private static void reload(Reloader reloader, Terminal terminal) {
        try {
            terminal.tell("Reloaded: " + String.join("; ", reloader.reload()));
        } catch (RuntimeException failure) {
            terminal.tell(String.valueOf(MullionException.of(failure).getMessage()));
        }
    }

    private static void stop(Endpoint endpoint, Terminal terminal) {
        try (endpoint) {
            endpoint.clients().refuseNewWork();
            terminal.tell("Stopping once the running queries have ended.");
            endpoint.clients().drain();
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
