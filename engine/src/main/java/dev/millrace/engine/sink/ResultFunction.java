package dev.millrace.engine.sink;

import java.io.IOException;
import java.time.ZoneId;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.metrics.groups.InternalOperatorMetricGroup;
import org.apache.flink.streaming.api.functions.sink.legacy.RichSinkFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.IOUtils;

/** The sink as it runs in a task. Flink's newer sink interface cannot read the job's configuration. */
@SuppressWarnings("NullAway.Init") // Flink calls open before all else.
public final class ResultFunction extends RichSinkFunction<RowData> {
    private static final long serialVersionUID = 1L;

    private final LogicalType rowType;
    private final ZoneId zone;
    private final StringBuilder text = new StringBuilder();
    private transient RowJson json;
    private transient RowSender sender;
    private transient long rowsDue;

    ResultFunction(LogicalType rowType, ZoneId zone) {
        this.rowType = rowType;
        this.zone = zone;
    }

    @Override
    public void open(OpenContext context) throws IOException {
        Configuration job = ((StreamingRuntimeContext) getRuntimeContext()).getJobConfiguration();
        rowsDue = job.get(ResultSink.LIMIT);
        json = new RowJson(rowType, zone);
        var metrics = (InternalOperatorMetricGroup) getRuntimeContext().getMetricGroup();
        sender = RowSender.connect(
                new ResultTarget(job), metrics.getTaskIOMetricGroup().getHardBackPressuredTimePerSecond());
    }

    @Override
    public void invoke(RowData row, Context context) throws IOException, InterruptedException {
        text.setLength(0);
        json.append(row, text);
        sender.send(text);
        if (--rowsDue == 0) {
            sender.finish();
            throw new LimitReached();
        }
    }

    @Override
    public void finish() throws IOException, InterruptedException {
        sender.finish();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(sender);
    }
}
