package dev.millrace.app;

import dev.millrace.app.audit.AuditCommand;
import dev.millrace.app.audit.BackupCommand;
import dev.millrace.app.audit.RestoreCommand;
import dev.millrace.app.access.KeyCommand;
import dev.millrace.app.access.RoleCommand;
import dev.millrace.app.access.TokenCommand;
import dev.millrace.app.demo.DemoCommand;
import dev.millrace.app.doctor.DoctorCommand;
import dev.millrace.app.serve.ServeCommand;
import dev.millrace.app.settings.Settings;
import dev.millrace.schemas.Binary;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "millrace",
        description = "A function catalog and statement service for Flink SQL.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            ServeCommand.class,
            DemoCommand.class,
            DoctorCommand.class,
            TokenCommand.class, RoleCommand.class, KeyCommand.class, AuditCommand.class,
            BackupCommand.class,
            RestoreCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        Binary.trustGeneratedRecords();
        return Settings.addTo(new CommandLine(new Main()), System.getenv())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof CommandFailure)) {
                        throw failure;
                    }
                    command.getErr().println("millrace: " + failure.getMessage());
                    return 1;
                });
    }
}
