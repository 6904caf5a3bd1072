package dev.millrace.engine.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Tries a quick codec before a full one. Whatever the quick one fails on is left to the other, which therefore decides
 * alone what is a bad record, and how that is worded.
 */
public final class Shortcut<I> {
    private static final int LONGEST_PAUSE = 1023;

    private final ValueReader<I> quick;
    private int pause;
    private int nextPause;

    public Shortcut(ValueReader<I> quick) {
        this.quick = quick;
    }

    /** Null if the full codec is needed. Failures in a row make it try less often, since each costs time. */
    public @Nullable Object take(I input) {
        if (pause > 0) {
            pause--;
            return null;
        }
        try {
            Object result = quick.read(input);
            nextPause = 0;
            return result;
        } catch (IOException | RuntimeException unusual) {
            pause = nextPause;
            nextPause = Math.min(2 * nextPause + 1, LONGEST_PAUSE);
            return null;
        }
    }
}
