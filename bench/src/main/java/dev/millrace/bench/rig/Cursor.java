package dev.millrace.bench.rig;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The results of a query that only inserts. */
public interface Cursor {
    boolean hasNextPage();

    /** Each row is an array of values. */
    List<JsonNode> nextPage();

    /** Frees what a well-behaved client has to free. */
    default void release() {}
}
