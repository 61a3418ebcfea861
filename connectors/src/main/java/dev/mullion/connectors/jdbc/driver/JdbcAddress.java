package dev.mullion.connectors.jdbc.driver;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a database is, and who logs in.
 *
 * @param url a JDBC URL with no {@code user:password@}, which drivers take for a host and then log
 * @param writable whether a file that a process can open in only one way is opened for writing
 */
public record JdbcAddress(
        String url, Path baseDirectory, Optional<String> user, Optional<String> password, boolean writable) {
    private static final Pattern LOGIN =
            Pattern.compile("(jdbc:[\\w:]+://)([^:/?;=@]*)(?::([^?;]*))?@(.*)", Pattern.DOTALL);
    private static final String H2_SUFFIX = ".mv.db";

    /** Looks into a {@code .db} file, since SQLite and DuckDB both use that ending. */
    public static JdbcAddress of(SourceConfig config) {
        String location = config.location();
        String url = location.startsWith("jdbc:") ? location : fileUrl(config.baseDirectory(), location);
        Matcher login = LOGIN.matcher(url);
        if (!login.matches()) {
            return new JdbcAddress(url, config.baseDirectory(), config.user(), config.password(), config.writable());
        }
        return new JdbcAddress(
                login.group(1) + login.group(4),
                config.baseDirectory(),
                config.user().or(() -> Optional.of(decoded(login.group(2)))),
                config.password()
                        .or(() -> Optional.ofNullable(login.group(3)).map(text -> decoded(text.replace("+", "%2B")))),
                config.writable());
    }

    /** The text without its URL escapes, or as it is if they are malformed. */
    public static String decoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            return text;
        }
    }

    /** The word after {@code jdbc:}. */
    public String scheme() {
        return url.split(":", -1)[1];
    }

    /** What follows {@code jdbc:scheme:}. */
    public String rest() {
        return url.substring(Math.min(url.length(), "jdbc::".length() + scheme().length()));
    }

    /** The file at a path that starts at the base directory; fails if there is none. */
    public Path existingFile(String path) throws SQLException {
        Path file = resolve(baseDirectory, path);
        if (!Files.isRegularFile(file)) {
            throw new SQLException("there is no database file " + file, "08001");
        }
        return file;
    }

    /** Connects through a driver's class, with the login added to the settings. */
    public Connection connect(String driverClass, String target, Map<String, String> settings) throws SQLException {
        Connection connection = load(driverClass).connect(target, properties(settings));
        if (connection == null) {
            throw new SQLException("the driver does not understand the url", "08001");
        }
        return connection;
    }

    public Properties properties(Map<String, String> settings) {
        Properties properties = new Properties();
        user.ifPresent(name -> properties.setProperty("user", name));
        password.ifPresent(secret -> properties.setProperty("password", secret));
        settings.forEach(properties::setProperty);
        return properties;
    }

    /** Only the scheme: the rest may hold secrets. */
    @Override
    public String toString() {
        return "jdbc:" + scheme();
    }

    private static java.sql.Driver load(String name) {
        try {
            return Class.forName(name)
                    .asSubclass(java.sql.Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException missing) {
            throw ErrorCode.CONFIG.error(
                    "its driver, " + name + ", is not installed; put the driver's jar into Mullion's drivers/ folder");
        }
    }

    private static String fileUrl(Path base, String path) {
        if (path.endsWith(H2_SUFFIX)) {
            return "jdbc:h2:" + path.substring(0, path.length() - H2_SUFFIX.length());
        }
        boolean duck = path.toLowerCase(Locale.ROOT).endsWith(".duckdb") || startsAsDuckDb(resolve(base, path));
        return (duck ? "jdbc:duckdb:" : "jdbc:sqlite:") + path;
    }

    private static boolean startsAsDuckDb(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return new String(bytes.readNBytes(12), StandardCharsets.ISO_8859_1).startsWith("DUCK", 8);
        } catch (IOException unreadable) {
            // Connecting reports it.
            return false;
        }
    }

    private static Path resolve(Path base, String path) {
        return path.startsWith("~/")
                ? Path.of(System.getProperty("user.home"), path.substring(2))
                : base.resolve(path).toAbsolutePath().normalize();
    }
}
