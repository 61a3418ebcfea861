package dev.mullion.connectors;

import dev.mullion.connectors.config.LocationKind;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.file.FileSource;
import dev.mullion.connectors.http.HttpSource;
import dev.mullion.connectors.jdbc.JdbcSource;
import dev.mullion.connectors.jdbc.Vendors;
import dev.mullion.connectors.mongo.MongoSource;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.Source;

/** Every kind of source there is. */
public final class Sources {
    private Sources() {}

    /** The source at the config's location. Does no I/O. */
    public static Source open(SourceConfig config) {
        if (SourceConfig.isMongoDb(config.location())) {
            return new MongoSource(config);
        }
        if (Vendors.isDatabase(config.location())) {
            return new JdbcSource(config);
        }
        if (LocationKind.of(config.location()) == LocationKind.HTTP) {
            return new HttpSource(config);
        }
        if (LocationKind.of(config.location()) == LocationKind.FILES) {
            return new FileSource(config);
        }
        // The location may hold a password, so it is not repeated.
        throw ErrorCode.CONFIG.error(
                "source " + config.name() + " is of no known kind; give a JDBC URL such as"
                        + " jdbc:postgresql://host/database, a mongodb:// URL, an http or https URL, or the path of a file or folder");
    }
}
