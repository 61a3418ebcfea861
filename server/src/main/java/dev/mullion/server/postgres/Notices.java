package dev.mullion.server.postgres;

import dev.mullion.engine.session.PostgreSqlSettings;
import dev.mullion.engine.session.Session;
import dev.mullion.server.postgres.wire.Replies;
import java.util.List;

/** Sends what does not stop a statement, as far as the client has asked for it with {@code client_min_messages}. */
record Notices(Replies replies, Session session) {
    /** The SQLSTATE of a warning that has no other. */
    static final String WARNING = "01000";

    void warn(String sqlState, String text) {
        if (!isLeast("error")) {
            replies.notice("WARNING", sqlState, text);
        }
    }

    void warn(List<String> texts) {
        texts.forEach(text -> warn(WARNING, text));
    }

    void note(String text) {
        if (!isLeast("error") && !isLeast("warning")) {
            replies.notice("NOTICE", "00000", text);
        }
    }

    private boolean isLeast(String level) {
        return session.settings().get(PostgreSqlSettings.MESSAGES).equalsIgnoreCase(level);
    }
}
