package dev.millrace.projections.store;

/** A readable event that cannot follow those before it. The message is a clause that says why. */
public final class BrokenLogException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BrokenLogException(String why) {
        super(why);
    }
}
