package dev.millrace.compiler.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.statement.Run;
import dev.millrace.schemas.statement.Statement;

/** One attempt of one statement. */
public record JobRef(String environment, String statementUid, int attempt) {
    public static JobRef of(Statement statement, Run run) {
        return new JobRef(
                statement.getEnvironment(),
                Lifecycle.uid(statement),
                run.getOrder().getAttempt());
    }

    /** Derived, so the event that asks for an attempt already records its Flink job id. */
    public String jobId() {
        return Hashing.sha256()
                .hashString(statementUid + "/" + attempt, UTF_8)
                .toString()
                .substring(0, 32);
    }
}
