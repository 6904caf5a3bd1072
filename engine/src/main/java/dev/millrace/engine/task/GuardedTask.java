package dev.millrace.engine.task;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointMetaData;
import org.apache.flink.runtime.checkpoint.CheckpointMetricsBuilder;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.jobgraph.tasks.CheckpointableTask;
import org.apache.flink.runtime.jobgraph.tasks.CoordinatedTask;
import org.apache.flink.runtime.jobgraph.tasks.TaskInvokable;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.FlinkException;
import org.apache.flink.util.SerializedValue;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/** Stands between Flink and one of its tasks, so that a function's failure gets reported. No record passes through it. */
public final class GuardedTask implements TaskInvokable, CheckpointableTask, CoordinatedTask {
    private static final ConfigOption<String> TASK_CLASS =
            ConfigOptions.key("millrace.task.class").stringType().noDefaultValue();

    private final StreamTask<?, ?> task;
    private final CountDownLatch cancelled = new CountDownLatch(1);

    public GuardedTask(Environment environment) throws ReflectiveOperationException {
        this.task = (StreamTask<?, ?>) environment
                .getUserCodeClassLoader()
                .asClassLoader()
                .loadClass(environment.getTaskConfiguration().get(TASK_CLASS))
                .getConstructor(Environment.class)
                .newInstance(guarded(environment));
    }

    public static void install(JobVertex vertex) {
        vertex.getConfiguration().set(TASK_CLASS, vertex.getInvokableClassName());
        vertex.setInvokableClass(GuardedTask.class);
    }

    @Override
    public void restore() throws Exception {
        guard(task::restore);
    }

    @Override
    public void invoke() throws Exception {
        guard(task::invoke);
    }

    @Override
    public void cleanUp(@Nullable Throwable failure) throws Exception {
        guard(() -> task.cleanUp(failure));
    }

    @Override
    public void cancel() throws Exception {
        cancelled.countDown();
        task.cancel();
    }

    @Override
    public boolean isUsingNonBlockingInput() {
        return task.isUsingNonBlockingInput();
    }

    @Override
    public void maybeInterruptOnCancel(Thread thread, @Nullable String taskName, @Nullable Long timeout) {
        task.maybeInterruptOnCancel(thread, taskName, timeout);
    }

    @Override
    public CompletableFuture<Boolean> triggerCheckpointAsync(CheckpointMetaData checkpoint, CheckpointOptions options) {
        return task.triggerCheckpointAsync(checkpoint, options);
    }

    @Override
    public void triggerCheckpointOnBarrier(
            CheckpointMetaData checkpoint, CheckpointOptions options, CheckpointMetricsBuilder metrics)
            throws IOException {
        task.triggerCheckpointOnBarrier(checkpoint, options, metrics);
    }

    @Override
    public Future<Void> notifyCheckpointCompleteAsync(long checkpointId) {
        return task.notifyCheckpointCompleteAsync(checkpointId);
    }

    @Override
    public Future<Void> notifyCheckpointAbortAsync(long checkpointId, long latestCompletedId) {
        return task.notifyCheckpointAbortAsync(checkpointId, latestCompletedId);
    }

    @Override
    public Future<Void> notifyCheckpointSubsumedAsync(long checkpointId) {
        return task.notifyCheckpointSubsumedAsync(checkpointId);
    }

    @Override
    public void abortCheckpointOnBarrier(long checkpointId, CheckpointException cause) throws IOException {
        task.abortCheckpointOnBarrier(checkpointId, cause);
    }

    @Override
    public void dispatchOperatorEvent(OperatorID operator, SerializedValue<OperatorEvent> event) throws FlinkException {
        task.dispatchOperatorEvent(operator, event);
    }

    private void guard(RunnableWithException step) throws Exception {
        try {
            step.run();
        } catch (Throwable thrown) {
            Throwable failure = Causes.withoutCycle(thrown);
            if (ExceptionUtils.findThrowable(failure, InterruptedException.class)
                    .isPresent()) {
                awaitAnswersInFlight();
            }
            ExceptionUtils.rethrowException(failure);
        }
    }

    /**
     * An interrupt that a function left behind strikes late, typically just after the source has asked for more input. If
     * the answer met a failed task, Flink would report that in place of the cause. A cancelled task does not wait.
     */
    private void awaitAnswersInFlight() {
        try {
            Thread.interrupted();
            var unused = cancelled.await(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Timers and asynchronous functions do not throw their failures, but hand them to the environment. */
    private static Environment guarded(Environment environment) {
        return (Environment) Proxy.newProxyInstance(
                Environment.class.getClassLoader(), new Class<?>[] {Environment.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("failExternally")) {
                        arguments[0] = Causes.withoutCycle((Throwable) arguments[0]);
                    }
                    try {
                        return method.invoke(environment, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
