package dev.mullion.server.access;

import dev.mullion.engine.source.User;

/** One entry of the config's {@code users}. */
public record Account(User user, PasswordHash password) {}
