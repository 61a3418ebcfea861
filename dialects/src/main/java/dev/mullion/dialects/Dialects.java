package dev.mullion.dialects;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.dialects.db2.Db2;
import dev.mullion.dialects.duckdb.DuckDb;
import dev.mullion.dialects.h2.H2;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.dialects.mysql.MySql;
import dev.mullion.dialects.postgresql.PostgreSql;
import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.dialects.sqlserver.SqlServer;
import dev.mullion.dialects.trino.Trino;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every SQL dialect there is. */
public final class Dialects {
    private static final List<Dialect> ALL = List.of(
            new PostgreSql(),
            new MySql(MySql.Flavor.MYSQL),
            new MySql(MySql.Flavor.MARIADB),
            new DuckDb(),
            new Sqlite(),
            new H2(),
            new SqlServer(),
            new Db2(),
            new Trino());

    private Dialects() {}

    public static List<Dialect> all() {
        return ALL;
    }

    /** Every name that {@link #named} knows. */
    public static List<String> names() {
        return Stream.concat(ALL.stream().map(Dialect::name), Stream.of("generic"))
                .toList();
    }

    /** The columns of the capability report when no source is configured. */
    public static List<SourceKind> reported() {
        return Stream.<SourceKind>concat(ALL.stream(), Stream.of(new MongoDb())).toList();
    }

    /** The dialect of this name in the config. H2 speaks nearly standard SQL, so it is also {@code generic}. */
    public static Optional<Dialect> named(String name) {
        String wanted = name.equalsIgnoreCase("generic") ? "h2" : name;
        return Each.first(ALL, dialect -> dialect.name().equalsIgnoreCase(wanted));
    }

    /** The dialect of a server with these JDBC product name and version text. */
    public static Optional<Dialect> recognizing(String product, String productVersion) {
        return Each.first(ALL, dialect -> dialect.recognizes(product, productVersion));
    }
}
