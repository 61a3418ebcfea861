package dev.mullion.integration.database;

import com.google.common.base.Suppliers;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The one Trino node that a JVM's tests share. Its tables are in the memory connector. */
public final class TrinoServer {
    /** {@code -Dmullion.test.trino.port=N} names one that is running on loopback, with dynamic catalogs. */
    private static final Supplier<String> URL =
            Suppliers.memoize(() -> Optional.ofNullable(Integer.getInteger("mullion.test.trino.port"))
                    .filter(port -> !ServerUse.isHidden())
                    .map(port -> "jdbc:trino://127.0.0.1:" + port + "?user=mullion")
                    .orElseGet(() -> TrinoCluster.start(Map.of(), 0, "2g").url()));

    private TrinoServer() {}

    /** Whether this run has the {@code trino} profile. */
    public static boolean isWanted() {
        return Boolean.getBoolean("mullion.test.trino");
    }

    /** Names no catalog. */
    public static String url() {
        ServerUse.note();
        return URL.get();
    }

    static Server databases() {
        String catalog = TrinoCluster.addCatalog(url(), Map.of("connector.name", "memory"));
        return schema -> {
            Server.execute(url(), "CREATE SCHEMA " + catalog + "." + schema);
            return url().replace("?", "/" + catalog + "/" + schema + "?");
        };
    }
}
