package dev.millrace.engine.task;

import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Flink follows an exception's causes to their end in many places, and spins for ever on a chain that has none. */
public final class Causes {
    private Causes() {}

    /** The failure itself or, if its causes form a cycle, a copy that prints the same and ends. */
    public static Throwable withoutCycle(Throwable failure) {
        List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
        int last = chain.size() - 1;
        if (chain.get(last).getCause() == null) {
            return failure;
        }
        Throwable copy = new Copy(chain.get(last), null);
        for (int i = last - 1; i >= 0; i--) {
            copy = new Copy(chain.get(i), copy);
        }
        return copy;
    }

    /** Flink's own stand-in would not do: it carries the original along, and the JobManager unpacks that. */
    @SuppressWarnings("OverrideThrowableToString") // A stack trace must show the original's class.
    private static final class Copy extends Exception {
        private static final long serialVersionUID = 1L;

        Copy(Throwable original, @Nullable Throwable cause) {
            super(original.toString(), cause);
            setStackTrace(original.getStackTrace());
        }

        @Override
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
