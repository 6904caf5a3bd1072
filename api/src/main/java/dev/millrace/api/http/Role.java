package dev.millrace.api.http;

/** The least that a caller must be to use a route. Each role includes those before it. */
public enum Role {
    PUBLIC,
    VIEWER,
    ANALYST,
    DEVELOPER,
    ADMIN,
    INSTALLATION_ADMIN
}
