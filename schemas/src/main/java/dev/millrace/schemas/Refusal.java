package dev.millrace.schemas;

import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.command.Problem;

/** Input that cannot be accepted. The message is for the user: it names the thing, the cause and the fix. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String reason;

    public Refusal(ErrorCode code, String reason) {
        super(reason, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    public Refusal(Problem problem) {
        this(problem.getCode(), problem.getMessage());
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return reason;
    }

    public Problem problem() {
        return new Problem(code, reason);
    }
}
