package dev.millrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds a JAR from source text, so that a test's functions are never on the test's own class path. */
public final class TestJar {
    private static final String EXAMPLE_HEADER = """
            package com.example;
            import java.util.*;
            import java.util.concurrent.*;
            import org.apache.flink.table.annotation.*;
            import org.apache.flink.table.api.DataTypes;
            import org.apache.flink.table.functions.*;
            import org.apache.flink.types.Row;
            """;

    private final List<String> sources = new ArrayList<>();
    private final Map<String, byte[]> files = new TreeMap<>();
    private final List<String> omitted = new ArrayList<>();
    private List<String> options = List.of("-g");
    private UnaryOperator<byte[]> classPatch = UnaryOperator.identity();

    /** Adds one compilation unit for each text, in package com.example and with the imports that functions need. */
    public TestJar example(String... declarations) {
        for (String declaration : declarations) {
            source(EXAMPLE_HEADER + declaration);
        }
        return this;
    }

    /** Adds a whole compilation unit. */
    public TestJar source(String text) {
        sources.add(text);
        return this;
    }

    /** Replaces the compiler's options, which are {@code -g} as in a Maven build. */
    public TestJar options(String... compilerOptions) {
        options = List.of(compilerOptions);
        return this;
    }

    public TestJar file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    public TestJar file(String name, byte[] content) {
        files.put(name, content);
        return this;
    }

    /** Compiles against a class but leaves it out, as a thin JAR does with its libraries. */
    public TestJar without(String className) {
        omitted.add(className);
        return this;
    }

    /** Marks every class as built for a Java release, which the JDK at hand need not know. */
    public TestJar markedAsJava(int release) {
        classPatch = bytecode -> {
            bytecode[7] = (byte) (release + 44);
            return bytecode;
        };
        return this;
    }

    /** The same input gives the same bytes. */
    public byte[] bytes() {
        Map<String, byte[]> entries = new TreeMap<>(files);
        Javac.compile(sources, options).forEach((className, bytecode) -> {
            if (!omitted.contains(className)) {
                entries.put(className.replace('.', '/') + ".class", classPatch.apply(bytecode));
            }
        });
        var jar = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(jar)) {
            for (var content : entries.entrySet()) {
                var entry = new ZipEntry(content.getKey());
                entry.setTime(0);
                zip.putNextEntry(entry);
                zip.write(content.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return jar.toByteArray();
    }

    public Path writeTo(Path file) {
        try {
            return Files.write(file, bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
