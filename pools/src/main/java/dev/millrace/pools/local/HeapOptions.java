package dev.millrace.pools.local;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the heap of a local pool is collected, unless its options name a collector. */
final class HeapOptions {
    private static final long MB = 1 << 20;
    private static final Pattern MAX_HEAP = Pattern.compile("-Xmx(\\d{1,12})([kmgt]?)", Pattern.CASE_INSENSITIVE);
    private static final Path HUGE_PAGES = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");

    private HeapOptions() {}

    /** They go before the options that are given, which thus win. */
    static List<String> before(List<String> given) {
        var machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return before(given, machine.getTotalMemorySize(), givesHugePagesOnRequest());
    }

    static List<String> before(List<String> given, long machineBytes, boolean hugePages) {
        if (given.stream().anyMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            return List.of();
        }
        // Each collection copies the rows in flight and the totals that have changed, so fewer of them cost less.
        long young = Math.min(Math.max(maxHeap(given).orElse(machineBytes / 4) / 8, 64 * MB), 256 * MB);
        // G1 answers a burst of rows by growing to gigabytes, and the serial collector scatters each key's state.
        List<String> options = new ArrayList<>(List.of("-XX:+UseParallelGC", "-Xmn" + young / MB + "m"));
        // These have the heap grow only with what jobs keep. The JVM refuses a pair of them that does not fit.
        if (given.stream().noneMatch(option -> option.contains("HeapFreeRatio="))) {
            options.addAll(List.of("-XX:MinHeapFreeRatio=60", "-XX:MaxHeapFreeRatio=80"));
        }
        // HeapWatch decides when collecting has become hopeless.
        options.add("-XX:-UseGCOverheadLimit");
        // A function's long loop would otherwise keep every thread waiting for a collection.
        options.addAll(List.of("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000"));
        if (hugePages) {
            // Keyed state is read all over the heap.
            options.add("-XX:+UseTransparentHugePages");
        }
        return options;
    }

    private static Optional<Long> maxHeap(List<String> options) {
        return options.stream()
                .map(MAX_HEAP::matcher)
                .filter(Matcher::matches)
                .map(size -> Long.parseLong(size.group(1))
                        << (10 * " kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT))))
                .reduce((earlier, later) -> later);
    }

    /** Anywhere else the JVM refuses the option, warns of it, or has them already. */
    private static boolean givesHugePagesOnRequest() {
        try {
            return Files.readString(HUGE_PAGES).contains("[madvise]");
        } catch (IOException e) {
            return false;
        }
    }
}
