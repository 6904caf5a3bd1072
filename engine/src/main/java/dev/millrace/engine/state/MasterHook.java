package dev.millrace.engine.state;

import org.apache.flink.api.common.io.InitializeOnMaster;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.configuration.Configuration;

/** An output format that gets no record. It is the one way to have a stock JobManager call code from a job's JARs. */
abstract class MasterHook implements OutputFormat<Void>, InitializeOnMaster {
    private static final long serialVersionUID = 1L;

    @Override
    public void configure(Configuration parameters) {}

    @Override
    public final void open(InitializationContext context) {}

    @Override
    public final void writeRecord(Void record) {}

    @Override
    public final void close() {}
}
