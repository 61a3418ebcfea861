package dev.mullion.server.cli;

import dev.mullion.server.shell.Backend;

/** A session, in this process or on a server, whose results are printed. */
sealed interface Runner extends Backend, AutoCloseable permits LocalRunner, RemoteRunner {
    /** Cancels what is running; another thread may call it. */
    @Override
    void close();
}
