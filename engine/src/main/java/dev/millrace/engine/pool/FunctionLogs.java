package dev.millrace.engine.pool;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import dev.millrace.calls.Channel;
import dev.millrace.calls.Threads;
import dev.millrace.calls.pool.LinesLogged;
import dev.millrace.calls.pool.LoggedLine;
import dev.millrace.engine.ChildLogging;
import dev.millrace.schemas.peer.LogLine;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.taskexecutor.SystemOutRedirectionUtils;
import org.apache.flink.runtime.taskmanager.Task;
import org.apache.flink.util.MdcUtils;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Sends what functions log or print to the service, and leaves only the platform's warnings to the log file. */
final class FunctionLogs extends UnsynchronizedAppenderBase<ILoggingEvent> {
    private static final List<String> PLATFORM = List.of(
            "org.apache.flink",
            "org.apache.pekko",
            "dev.millrace.engine",
            "dev.millrace.calls",
            "dev.millrace.schemas");
    private static final String TASKS = Task.class.getName();
    private static final String PRINTED = SystemOutRedirectionUtils.class.getName();
    private static final int MAX_MESSAGE_CHARS = 8 << 10;
    private static final int MAX_UNSENT_LINES = 2000;

    private final BlockingQueue<LoggedLine> unsent = new ArrayBlockingQueue<>(MAX_UNSENT_LINES);
    private final PrintStream file = System.out;
    private final OutputStreamAppender<ILoggingEvent> console;
    private final JobLoaders loaders;
    private final WatchedJobs jobs;

    private FunctionLogs(OutputStreamAppender<ILoggingEvent> console, JobLoaders loaders, WatchedJobs jobs) {
        this.console = console;
        this.loaders = loaders;
        this.jobs = jobs;
    }

    static void install(Channel service, JobLoaders loaders, WatchedJobs jobs) {
        var context = (LoggerContext) LoggerFactory.getILoggerFactory();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        var logs = new FunctionLogs(
                (OutputStreamAppender<ILoggingEvent>) root.getAppender(ChildLogging.CONSOLE), loaders, jobs);
        logs.setContext(context);
        logs.start();
        root.detachAppender(logs.console);
        root.addAppender(logs);
        root.setLevel(Level.INFO);
        PLATFORM.forEach(name -> context.getLogger(name).setLevel(Level.WARN));
        List.of(TASKS, PRINTED).forEach(name -> context.getLogger(name).setLevel(Level.INFO));
        SystemOutRedirectionUtils.redirectSystemOutAndError(new Configuration()
                .set(TaskManagerOptions.TASK_MANAGER_SYSTEM_OUT_MODE, TaskManagerOptions.SystemOutMode.LOG));
        Threads.daemons("function-logs").newThread(() -> logs.sendTo(service)).start();
    }

    @Override
    protected void append(ILoggingEvent event) {
        String logger = event.getLoggerName();
        String jobId = MDC.get(MdcUtils.JOB_ID);
        if (logger.equals(TASKS) && !event.getLevel().isGreaterOrEqual(Level.ERROR)) {
            // A task logs its start before any function runs. Its failure is in the job's report.
            if (jobId != null) {
                loaders.learn(jobId);
            }
            return;
        }
        boolean platform = !logger.equals(PRINTED) && PLATFORM.stream().anyMatch(logger::startsWith);
        var job = loaders.jobOf(Thread.currentThread());
        if (!platform && job.isPresent()) {
            job.flatMap(jobs::find)
                    .ifPresent(owner -> queue(new LoggedLine(owner.key().getStatementUid(), lineOf(event))));
        } else if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
            file.writeBytes(console.getEncoder().encode(event));
        }
    }

    private static LogLine lineOf(ILoggingEvent event) {
        String message = String.valueOf(event.getFormattedMessage());
        if (event.getThrowableProxy() != null) {
            message += "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy());
        }
        return new LogLine(
                event.getInstant(),
                event.getLevel().toString(),
                event.getLoggerName().equals(PRINTED) ? "console" : StringUtils.left(event.getLoggerName(), 256),
                StringUtils.abbreviate(message, MAX_MESSAGE_CHARS));
    }

    private void queue(LoggedLine line) {
        try {
            // Dropping lines instead would let one job's flood cost another job its own.
            if (!unsent.offer(line)) {
                unsent.put(line);
            }
        } catch (InterruptedException cancelled) {
            Thread.currentThread().interrupt();
        }
    }

    private void sendTo(Channel service) {
        try {
            while (true) {
                List<LoggedLine> lines = new ArrayList<>(List.of(unsent.take()));
                unsent.drainTo(lines);
                // Lines that the service failed to take are dropped: were this thread to end, functions would block.
                service.call(new LinesLogged(lines))
                        .exceptionally(failure -> null)
                        .join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
