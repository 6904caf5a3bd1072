package dev.millrace.bench.alone;

import dev.millrace.bench.rig.Millrace;
import java.io.File;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a server's processes hold after a full collection, by "process: resource". */
record Footprint(Map<String, Long> amounts) {
    private static final double TOLERATED_SHARE = 0.1;
    private static final long TOLERATED_AMOUNT = 5;

    /** Processes of one kind come and go, so the largest stands for its kind and their number is watched too. */
    static Footprint of(Millrace server) throws IOException {
        List<ProcessHandle> processes = server.processes();
        Map<String, Long> amounts = new TreeMap<>();
        for (ProcessHandle child : processes.subList(1, processes.size())) {
            try {
                var usage = new Usage(child);
                // A child works in a scratch folder of its own, which is named after its kind.
                Path scratch = usage.workingFolder();
                String kind = scratch.getFileName().toString().replaceFirst("-\\d+$", "");
                add(amounts, kind, usage, countFiles(scratch, Set.of()));
                amounts.merge(kind + ": processes", 1L, Long::sum);
            } catch (IOException e) {
                if (child.isAlive()) {
                    throw e;
                }
            }
        }
        long serviceFiles = countFiles(server.dataFolder().resolve("scratch").toRealPath(), workingFolders(server));
        add(amounts, "service", new Usage(processes.get(0)), serviceFiles);
        return new Footprint(amounts);
    }

    /** Replacing a process makes a sawtooth of a bounded amount, and one reading could fall anywhere on it. */
    static Footprint peakOf(List<Footprint> readings) {
        Map<String, Long> peaks = new TreeMap<>();
        readings.forEach(reading -> reading.amounts().forEach((name, amount) -> peaks.merge(name, amount, Math::max)));
        return new Footprint(peaks);
    }

    static boolean isFlat(long early, long midway, long end) {
        long before = Math.max(early, midway);
        return end <= before + Math.max(TOLERATED_AMOUNT, before * TOLERATED_SHARE);
    }

    long amount(String name) {
        return amounts.getOrDefault(name, 0L);
    }

    private static void add(Map<String, Long> amounts, String kind, Usage usage, long files) throws IOException {
        usage.collectGarbage();
        amounts.merge(kind + ": metaspace, MB", usage.metaspaceMegabytes(), Math::max);
        amounts.merge(kind + ": threads", usage.threads(), Math::max);
        amounts.merge(kind + ": file handles", usage.fileHandles(), Math::max);
        amounts.merge(kind + ": temporary files", files, Math::max);
    }

    private static Set<Path> workingFolders(Millrace server) throws IOException {
        Set<Path> folders = new HashSet<>();
        for (ProcessHandle process : server.processes()) {
            try {
                folders.add(new Usage(process).workingFolder());
            } catch (NoSuchFileException ended) {
                // What it left behind is the service's to delete.
            }
        }
        return folders;
    }

    /** Folders count too. Unlike Files.walk, this does not mind one that is deleted under it. */
    private static long countFiles(Path folder, Set<Path> leftOut) {
        File[] entries = folder.toFile().listFiles();
        return entries == null
                ? 0
                : Stream.of(entries)
                        .map(File::toPath)
                        .filter(entry -> !leftOut.contains(entry))
                        .mapToLong(entry -> 1 + countFiles(entry, leftOut))
                        .sum();
    }
}
