package dev.mullion.integration.database;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** PostgreSQL from local binaries. A test that kills its server makes one of its own. */
public final class LocalPostgreSql {
    private final LocalProcess process;
    private final Path initdb;
    private final int port = LocalProcess.freePort();

    /** Makes the server's folder, and starts it. */
    public LocalPostgreSql() {
        initdb = Tools.find("initdb")
                .orElseThrow(() -> Tools.missing(
                        "PostgreSQL",
                        "start Docker, or install version 15 or later (apt-get install postgresql)",
                        true));
        process = new LocalProcess("postgresql");
        try {
            Files.writeString(process.folder().resolve("password"), Server.PASSWORD);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        process.avoidRoot();
        process.run(
                initdb.toString(),
                "--pgdata=data",
                "--username=postgres",
                "--pwfile=password",
                "--auth=password",
                "--no-sync",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=icu",
                "--icu-locale=en-US");
        start();
    }

    public TestDatabase database() {
        return new TestDatabases.Created("postgresql", PostgreSqlServer.url(host(), "postgres"));
    }

    /** Starts it again, with what it had. */
    public void start() {
        // Without System V and POSIX shared memory, a killed server leaves next to nothing behind.
        process.start(
                () -> Server.answers(database().url()),
                initdb.resolveSibling("postgres").toString(),
                "-D",
                "data",
                "--port=" + port,
                "--listen_addresses=127.0.0.1",
                "--unix_socket_directories=",
                "--dynamic_shared_memory_type=mmap",
                "--fsync=off",
                "--synchronous_commit=off",
                "--full_page_writes=off",
                "--max_connections=300",
                "--timezone=America/New_York");
    }

    /** Ends every process of it with no warning. */
    public void kill() {
        process.kill();
    }

    String host() {
        return "127.0.0.1:" + port;
    }
}
