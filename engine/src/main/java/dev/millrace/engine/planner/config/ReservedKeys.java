package dev.millrace.engine.planner.config;

import static dev.millrace.schemas.command.ErrorCode.INVALID;

import dev.millrace.schemas.Refusal;
import java.util.List;

/** Keys that would let a statement run code that the log has no record of, or run it somewhere else. */
final class ReservedKeys {
    private record Rule(String reason, List<String> prefixes) {}

    private static final List<Rule> RULES = List.of(
            new Rule(
                    "a job's code comes from artifacts only. Upload the file and use USING JAR or ADD JAR",
                    List.of(
                            "pipeline.jars",
                            "pipeline.classpaths",
                            "pipeline.cached-files",
                            "execution.job-listeners",
                            "execution.job-status-changed-listeners",
                            "python.")),
            new Rule("Millrace decides how classes are loaded", List.of("classloader.", "plugin.classloader.")),
            new Rule(
                    "the compute pool decides where and in which JVM a job runs",
                    List.of(
                            "env.",
                            "containerized.",
                            "execution.target",
                            "execution.attached",
                            "rest.",
                            "jobmanager.",
                            "high-availability",
                            "security.",
                            "kubernetes.",
                            "yarn.")),
            new Rule("Millrace derives a job's id from its statement", List.of("$internal.")),
            new Rule(
                    "restoring is part of the statement. Use spec.startFromSavepoint",
                    List.of(
                            "execution.state-recovery.path",
                            "execution.state-recovery.ignore-unclaimed-state",
                            "execution.state-recovery.claim-mode")),
            new Rule(
                    "statements use the environment's catalog and artifacts",
                    List.of("table.catalog-store.", "table.catalog-modification.", "table.resources.")));

    private ReservedKeys() {}

    static void check(String key) {
        for (Rule rule : RULES) {
            if (rule.prefixes().stream().anyMatch(key::startsWith)) {
                throw new Refusal(INVALID, "Configuration '%s' cannot be set: %s.".formatted(key, rule.reason()));
            }
        }
    }
}
