package dev.millrace.compiler.pool;

import java.nio.file.Path;
import java.util.List;

/**
 * How local pools are run.
 *
 * @param stateRoot where jobs on local pools keep checkpoints and savepoints, unless their pool says otherwise
 * @param slots of the local shared cluster
 * @param maxDedicated how many dedicated processes may run at once
 * @param jvmOptions for local Flink processes
 */
public record PoolSettings(Path stateRoot, int slots, int maxDedicated, List<String> jvmOptions) {}
