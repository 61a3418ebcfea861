package dev.mullion.integration.database;

import com.google.common.base.Suppliers;
import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.bson.BsonDocument;

/** MongoDB with logins on, started when it is first needed, once a JVM. */
public final class MongoServer {
    public static final String USER = "root";
    public static final String PASSWORD = Server.PASSWORD;

    private static final Supplier<String> HOST = Suppliers.memoize(MongoServer::start);
    private static final Supplier<MongoClient> CLIENT = Suppliers.memoize(() -> MongoClients.create(url("admin")));
    private static final AtomicInteger COUNT = new AtomicInteger();

    private MongoServer() {}

    /** A new, empty database. Skips the calling test if no server can be had. */
    public static MongoDatabase create() {
        return client().getDatabase("test" + COUNT.incrementAndGet());
    }

    public static MongoClient client() {
        ServerUse.note();
        return CLIENT.get();
    }

    /** As {@code host:port}. */
    public static String host() {
        ServerUse.note();
        return HOST.get();
    }

    public static SourceConfig config(String source, MongoDatabase database, Map<String, ?> options) {
        return SourceConfig.read(source, url(database.getName()), Path.of("").toAbsolutePath(), OptionMap.of(options));
    }

    public static String url(String database) {
        return "mongodb://" + USER + ":" + PASSWORD + "@" + host() + "/" + database + "?authSource=admin";
    }

    private static String start() {
        if (Containers.areAvailable()) {
            Map<String, String> login =
                    Map.of("MONGO_INITDB_ROOT_USERNAME", USER, "MONGO_INITDB_ROOT_PASSWORD", PASSWORD);
            return Containers.start("mongo:8", 27017, login, "Waiting for connections", 2);
        }
        Path mongod = Tools.find("mongod")
                .orElseThrow(() -> Tools.missing(
                        "MongoDB", "start Docker, or put mongod on the PATH (conda-forge's mongodb has it)", true));
        LocalProcess process = new LocalProcess("mongodb");
        int port = LocalProcess.freePort();
        String host = "127.0.0.1:" + port;
        try (MongoClient first = MongoClients.create("mongodb://" + host + "/?serverSelectionTimeoutMS=1000")) {
            MongoDatabase admin = first.getDatabase("admin");
            process.start(
                    () -> answers(admin),
                    mongod.toString(),
                    "--dbpath=" + process.folder(),
                    "--port=" + port,
                    "--bind_ip=127.0.0.1",
                    "--nounixsocket",
                    "--auth",
                    "--wiredTigerCacheSizeGB=0.25");
            // A server with no users lets a local client make the first.
            admin.runCommand(
                    BsonDocument.parse("{createUser: '" + USER + "', pwd: '" + PASSWORD + "', roles: ['root']}"));
        }
        return host;
    }

    private static boolean answers(MongoDatabase admin) {
        try {
            return admin.runCommand(BsonDocument.parse("{ping: 1}")).containsKey("ok");
        } catch (MongoException _notYet) {
            return false;
        }
    }
}
