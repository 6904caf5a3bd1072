package dev.millrace.bench.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs numbered tasks on several threads. */
public final class Parallel {
    @FunctionalInterface
    public interface Task<T> {
        T run(int number) throws Exception;
    }

    private Parallel() {}

    /** Gives the results by number. The first failure ends it. */
    public static <T> List<T> run(int threads, int count, Task<T> task) throws Exception {
        ExecutorService executor = Executors.newFixedThreadPool(threads);
        try {
            List<Future<T>> started = IntStream.range(0, count)
                    .mapToObj(number -> executor.submit((Callable<T>) () -> task.run(number)))
                    .toList();
            List<T> results = new ArrayList<>();
            for (Future<T> future : started) {
                results.add(future.get());
            }
            return results;
        } finally {
            executor.shutdownNow();
        }
    }
}
