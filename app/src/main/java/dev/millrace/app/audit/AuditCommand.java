package dev.millrace.app.audit;

import picocli.CommandLine.Command;

@Command(
        name = "audit",
        description = "Rebuild and check catalogs from the log alone.",
        subcommands = {ReplayCommand.class, VerifyCommand.class})
public final class AuditCommand {}
