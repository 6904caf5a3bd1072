package dev.millrace.api.statement;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.millrace.api.http.Exchange;
import dev.millrace.api.http.Format;
import dev.millrace.api.http.Json;
import dev.millrace.api.http.LogAccess;
import dev.millrace.api.http.Role;
import dev.millrace.api.http.Routes;
import dev.millrace.compiler.results.Results;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.Phase;
import dev.millrace.schemas.statement.Statement;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The rows of a statement, a page at a time. */
public final class ResultRoutes {
    private static final long DEFAULT_WAIT_MILLIS = 1_000;
    private static final long MAX_WAIT_MILLIS = 30_000;

    /** Stands for the first page while there is no job yet, since a reply without a token would mean the end. */
    private static final String FIRST_PAGE = "first";

    private static final byte[] COMMA = {','};
    private static final byte[] TAIL = "]}}".getBytes(UTF_8);

    private final LogAccess log;
    private final Results results;

    public ResultRoutes(LogAccess log, Results results) {
        this.log = log;
        this.results = results;
    }

    public void addTo(Routes routes) {
        routes.get(StatementRoutes.STATEMENT + "/results", Role.ANALYST, this::page);
    }

    private void page(Exchange exchange) throws IOException {
        Duration wait = Duration.ofMillis(
                exchange.query().number("wait", 0, MAX_WAIT_MILLIS).orElse(DEFAULT_WAIT_MILLIS));
        String token = exchange.query().text("page-token").orElse(FIRST_PAGE);
        Statement statement = log.statement(exchange);
        if (isUnplanned(statement)) {
            statement = log.await(exchange, Lifecycle.uid(statement), now -> !isUnplanned(now), wait)
                    .orElse(statement);
        }
        if (isUnplanned(statement)) {
            send(exchange, statement, new Results.Page(List.of(), FIRST_PAGE));
        } else if (StatementJson.hasInlineRows(statement)) {
            exchange.reply(StatementJson.inlineResult(statement));
        } else if (Lifecycle.executesAs(statement, Execution.QUERY) && !Lifecycle.isDryRun(statement)) {
            var job = StatementJson.job(statement, Lifecycle.currentRun(statement));
            send(exchange, statement, results.page(job, token.equals(FIRST_PAGE) ? "" : token, wait));
        } else {
            throw yieldsNoRows(statement);
        }
    }

    private static boolean isUnplanned(Statement statement) {
        return statement.getPhase() == Phase.PENDING
                && Lifecycle.currentRun(statement).getCompilation() == null;
    }

    private static Refusal yieldsNoRows(Statement statement) {
        String why = statement.getPhase() == Phase.FAILED
                ? "It failed: " + statement.getDetail()
                : "Only queries that run, SHOW, DESCRIBE and EXPLAIN do. Its status says how it is doing.";
        return new Refusal(INVALID, "Statement '%s' yields no results. %s".formatted(statement.getName(), why));
    }

    /** The rows are JSON already, and parsing them again would cost more than all the rest of the way. */
    private static void send(Exchange exchange, Statement statement, Results.Page page) throws IOException {
        String head = StatementJson.resultHead(statement, page.nextToken()).toString();
        List<byte[]> pieces = new ArrayList<>();
        pieces.add((head.substring(0, head.length() - 1) + ",\"results\":{\"data\":[").getBytes(UTF_8));
        for (byte[] rows : page.rows()) {
            if (pieces.size() > 1) {
                pieces.add(COMMA);
            }
            pieces.add(rows);
        }
        pieces.add(TAIL);
        if (exchange.format() != Format.JSON) {
            exchange.reply(Json.stored(new String(Bytes.concat(pieces.toArray(byte[][]::new)), UTF_8)));
            return;
        }
        OutputStream out = exchange.replyBytes(
                Format.JSON.mediaType(),
                pieces.stream().mapToLong(piece -> piece.length).sum());
        for (byte[] piece : pieces) {
            out.write(piece);
        }
    }
}
