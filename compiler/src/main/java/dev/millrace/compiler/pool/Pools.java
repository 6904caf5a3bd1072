package dev.millrace.compiler.pool;

import dev.millrace.schemas.catalog.ComputePoolSpec;
import java.util.function.Consumer;

/** The clusters behind compute pools. */
public interface Pools {
    /** The cluster on which a pool runs the job. Cheap: nothing starts or connects until the cluster is used. */
    Cluster clusterFor(ComputePoolSpec pool, JobRef job);

    /** The listener hears, and must not block, whenever observing a watched job would give a new answer. */
    void onChange(Consumer<JobRef> listener);
}
