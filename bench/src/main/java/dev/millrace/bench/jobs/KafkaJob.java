package dev.millrace.bench.jobs;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One row of the report. */
record KafkaJob(JobKind kind, WireFormat format, Width width) {
    enum Width {
        NARROW,
        WIDE
    }

    static List<KafkaJob> all() {
        List<KafkaJob> all = new ArrayList<>();
        for (WireFormat format : WireFormat.values()) {
            for (Width width : Width.values()) {
                Stream.of(JobKind.values()).forEach(kind -> all.add(new KafkaJob(kind, format, width)));
            }
        }
        return all;
    }

    RecordShape orders() {
        return width == Width.WIDE ? ShopData.WIDE_ORDERS : ShopData.NARROW_ORDERS;
    }

    /** A wide record is about four times the size. */
    int records(int ifNarrow) {
        return width == Width.WIDE ? ifNarrow / 4 : ifNarrow;
    }

    String name() {
        return "%s-%s-%s".formatted(kind, format, width).toLowerCase(Locale.ROOT);
    }
}
