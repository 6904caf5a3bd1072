package dev.millrace.bench.rig;

import java.util.List;

/** A system that runs Flink SQL. Closing it ends its processes. */
public interface Contender extends AutoCloseable {
    /** Returns once it takes statements. */
    void start() throws Exception;

    /** A catalog of its own, with the workload's table and functions in it. */
    ContenderSession open(Workload workload);

    List<ProcessHandle> processes();

    @Override
    void close();
}
