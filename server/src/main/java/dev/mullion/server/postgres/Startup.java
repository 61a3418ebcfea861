package dev.mullion.server.postgres;

import com.google.common.collect.Maps;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.value.Name;
import dev.mullion.server.postgres.wire.WireError;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a client asks for as it connects. Only a database and settings are read, so nothing can name a URL, a file or a class. */
record Startup(Map<String, String> parameters) {
    private static final Set<String> NO_SETTINGS = Set.of("user", "database", "options");
    private static final Pattern OPTION = Pattern.compile("\\G\\s*+(?:-c\\s*+|--)([\\w.-]++)=((?:\\\\.|[^\\s\\\\])*+)");

    void applyTo(Session session, int processId) {
        String asked = parameters.getOrDefault("database", DefaultSchema.WHOLE);
        Set<String> sources = session.catalog().names();
        String database = asked.equals(DefaultSchema.WHOLE)
                ? asked
                : new Name(asked, false)
                        .among(sources)
                        .orElseThrow(() -> WireError.fatal(
                                "3D000",
                                "database \"" + asked + "\" does not exist; connect to " + DefaultSchema.WHOLE
                                        + ", which has every source, or to one of " + String.join(", ", sources)));
        session.change(settings -> settings.overPostgreSqlProtocol(
                database, database.equals(DefaultSchema.WHOLE) ? "" : database, processId));
        if (!session.user().defaults().containsKey(Settings.COMPATIBILITY.key())) {
            session.set(Settings.COMPATIBILITY.key(), Compatibility.POSTGRESQL.name());
        }
        applyOptions(session);
        Maps.filterKeys(parameters, name -> !NO_SETTINGS.contains(name)).forEach(session::set);
        session.keepSettingsAsInitial();
    }

    private void applyOptions(Session session) {
        String options = parameters.getOrDefault("options", "");
        int end = 0;
        for (Matcher option = OPTION.matcher(options); option.find(); end = option.end()) {
            session.set(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"));
        }
        if (!options.substring(end).isBlank()) {
            throw ErrorCode.INVALID_SETTING.error("options takes settings, each as -c name=value");
        }
    }
}
