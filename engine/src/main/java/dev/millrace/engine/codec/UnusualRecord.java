package dev.millrace.engine.codec;

/** Ends a {@link Shortcut}. The record may well be a good one, so this has no message and reaches no user. */
public final class UnusualRecord extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnusualRecord() {
        super(null, null, false, false);
    }

    public static void unless(boolean usual) {
        if (!usual) {
            throw new UnusualRecord();
        }
    }
}
