package dev.mullion.server.access;

import dev.mullion.engine.access.User;

/** A user of the config, and how they prove who they are. */
public record Account(User user, PasswordHash password) {}
