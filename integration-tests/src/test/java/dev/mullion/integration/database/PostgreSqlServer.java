package dev.mullion.integration.database;

import java.util.Map;

/** PostgreSQL with an en-US collation and a zone other than UTC, so that leaning on either shows. */
final class PostgreSqlServer {
    private PostgreSqlServer() {}

    static Server start() {
        String host = Containers.areAvailable()
                ? Containers.start(
                        "postgres:17",
                        5432,
                        Map.of("POSTGRES_PASSWORD", Server.PASSWORD, "TZ", "America/New_York"),
                        "ready to accept connections",
                        2)
                : new LocalPostgreSql().host();
        return name -> {
            Server.execute(url(host, "postgres"), "CREATE DATABASE " + name);
            return url(host, name);
        };
    }

    static String url(String host, String database) {
        return "jdbc:postgresql://" + host + "/" + database + "?user=postgres&password=" + Server.PASSWORD;
    }
}
