package dev.millrace.bench.rig;

import java.nio.file.Path;

/** One user's catalog in a contender. */
public interface ContenderSession {
    Cursor submit(String sql);

    /** Runs DDL. */
    void define(String ddl);

    /** Returns once its job has finished. */
    void insert(String sql);

    /** Makes one more JAR available, and gives what USING JAR calls it. */
    String addJar(Path jar);

    /** Does the least that makes later queries call this JAR's code. */
    void replaceJar(Path jar);
}
