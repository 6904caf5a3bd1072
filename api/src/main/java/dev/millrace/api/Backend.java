package dev.millrace.api;

import dev.millrace.artifacts.BlobStore;
import dev.millrace.commands.CommandGateway;
import dev.millrace.commands.secret.Secrets;
import dev.millrace.compiler.logs.StatementLogs;
import dev.millrace.compiler.results.Results;
import dev.millrace.projections.Projections;
import java.util.function.BooleanSupplier;

/**
 * What the API stands on.
 *
 * @param ready until it holds, nothing else here is used and requests get 503; asked on every request
 */
public record Backend(
        CommandGateway commands,
        Projections projections,
        Secrets secrets,
        BlobStore blobs,
        Results results,
        StatementLogs logs,
        BooleanSupplier ready) {}
