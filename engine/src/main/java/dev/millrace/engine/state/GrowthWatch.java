package dev.millrace.engine.state;

import dev.millrace.engine.internals.job.MovableState;
import java.util.concurrent.RejectedExecutionException;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.util.function.RunnableWithException;
import org.slf4j.LoggerFactory;

/**
 * Has state weighed when the heap gets fuller. That happens in a mail, which the task opens between two rows, and it reads
 * no row meanwhile. So no input is fast enough to fill the heap before the state has left.
 */
final class GrowthWatch implements MovableState.Watcher {
    private static final int KEYS_PER_CLOCK_READING = 16;
    private static final long NANOS_PER_LOOK = 2_000_000;

    /** Weighing takes time, and state cannot become a danger unless the heap fills. */
    private static final double RISE_PER_WEIGHING = 0.03;

    private final HeapRoom room;
    private final MailboxExecutor mailbox;
    private final RunnableWithException weighing;
    private int keys;
    private long lookedAt = System.nanoTime();
    private double lowestSinceWeighing;
    private boolean mailed;

    GrowthWatch(HeapRoom room, MailboxExecutor mailbox, RunnableWithException weighing) {
        this.room = room;
        this.mailbox = mailbox;
        this.weighing = weighing;
    }

    @Override
    public void keySelected() {
        if (++keys % KEYS_PER_CLOCK_READING == 0 && System.nanoTime() - lookedAt >= NANOS_PER_LOOK) {
            look();
        }
    }

    /** State that gets no rows makes room too. */
    @Override
    public void checkpointBegins() {
        look();
    }

    private void look() {
        lookedAt = System.nanoTime();
        double fullness = room.fullness();
        lowestSinceWeighing = Math.min(lowestSinceWeighing, fullness);
        if (!mailed && HeapRoom.isTight(fullness) && fullness >= lowestSinceWeighing + RISE_PER_WEIGHING) {
            mailed = true;
            try {
                mailbox.execute(this::weigh, "Weigh the state");
            } catch (RejectedExecutionException e) {
                LoggerFactory.getLogger(GrowthWatch.class).debug("The task is ending, so its state stays", e);
            }
        }
    }

    private void weigh() throws Exception {
        lowestSinceWeighing = room.fullness();
        weighing.run();
        mailed = false;
    }
}
