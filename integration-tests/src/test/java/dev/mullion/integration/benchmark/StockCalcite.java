package dev.mullion.integration.benchmark;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;

/**
 * Calcite with its own JDBC adapter and executor, embedded in its client as it usually is. That client is a process of
 * its own, since nothing else stops a query of Calcite's. It does its own timing.
 */
public final class StockCalcite implements Client {
    private final ExecutorService thread = Executors.newCachedThreadPool();
    private final Databases databases;
    private Process process;
    private ObjectOutputStream queries;
    private ObjectInputStream runs;

    StockCalcite(Databases databases) {
        this.databases = databases;
    }

    /** Takes the URLs of PostgreSQL and MySQL, and answers the queries on standard input until that ends. */
    public static void main(String[] urls) throws IOException, SQLException, ClassNotFoundException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:calcite:lex=JAVA;caseSensitive=false;fun=standard,postgresql;conformance=LENIENT");
                Statement statement = connection.createStatement()) {
            var root = connection.unwrap(CalciteConnection.class).getRootSchema();
            root.add(
                    "pg",
                    JdbcSchema.create(root, "pg", JdbcSchema.dataSource(urls[0], null, null, null), null, "public"));
            root.add("my", JdbcSchema.create(root, "my", JdbcSchema.dataSource(urls[1], null, null, null), null, null));
            connection.setSchema("pg");
            ObjectOutputStream output = new ObjectOutputStream(new BufferedOutputStream(System.out));
            output.flush();
            ObjectInputStream input = new ObjectInputStream(System.in);
            while (true) {
                output.writeObject(attempt(statement, (String) input.readObject()));
                output.reset();
                output.flush();
            }
        }
    }

    private static Run attempt(Statement statement, String query) {
        try {
            return Run.of(statement, query);
        } catch (AssertionError | LinkageError | VirtualMachineError failure) {
            return Run.failed(failure);
        }
    }

    @Override
    public Run run(String query, Duration cap) {
        // Calcite reserves the word that Q11 has for an alias, and reads no DECIMAL '...' with Trino's meaning.
        String text = Client.define(Databases.mysqlTables("my"), query)
                .replaceAll("\\bvalue\\b", "`value`")
                .replaceAll("decimal '([0-9.]+)'", "$1");
        if (process == null) {
            start();
        }
        return Client.within(thread, cap, () -> ask(text), this::stop);
    }

    private Run ask(String text) throws IOException, ClassNotFoundException {
        queries.writeObject(text);
        queries.flush();
        return (Run) runs.readObject();
    }

    private void start() {
        String postgres = databases.postgres().url();
        // Without this, PostgreSQL would go on with the query of a client that was ended, and slow the next contender.
        String watched =
                postgres + (postgres.contains("?") ? "&" : "?") + "options=-c%20client_connection_check_interval=200";
        try {
            process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx6g",
                            "-Duser.timezone=UTC",
                            "-cp",
                            System.getProperty("java.class.path"),
                            StockCalcite.class.getName(),
                            watched,
                            databases.mysql().url())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            queries = new ObjectOutputStream(process.getOutputStream());
            runs = new ObjectInputStream(process.getInputStream());
        } catch (IOException failure) {
            throw new UncheckedIOException("Calcite did not start", failure);
        }
    }

    private void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    @Override
    public void close() {
        stop();
        thread.shutdownNow();
    }
}
