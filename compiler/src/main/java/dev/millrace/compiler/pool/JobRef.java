package dev.millrace.compiler.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** One attempt of one statement. */
public record JobRef(String environment, String statementUid, int attempt) {
    /** Derived, so the event that asks for an attempt already records its Flink job id. */
    public String jobId() {
        return Hashing.sha256()
                .hashString(statementUid + "/" + attempt, UTF_8)
                .toString()
                .substring(0, 32);
    }
}
