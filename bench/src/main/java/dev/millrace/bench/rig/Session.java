package dev.millrace.bench.rig;

import java.nio.file.Path;

/** One user's catalog in a contender. */
public interface Session {
    Cursor submit(String sql);

    /** Does the least that makes later queries call this JAR's code. */
    void replaceJar(Path jar);
}
