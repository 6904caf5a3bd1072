package dev.millrace.api.compare;

import dev.millrace.api.deploy.ComparedClasses;
import dev.millrace.api.http.Exchange;
import dev.millrace.api.http.LogAccess;
import dev.millrace.api.http.Resources;
import dev.millrace.api.http.Routes;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.client.EnvironmentClient;
import dev.millrace.client.Operation;
import dev.millrace.client.model.V1Comparison;
import dev.millrace.client.model.V1ComparisonEntry;
import dev.millrace.client.model.V1ComparisonList;
import dev.millrace.client.model.V1ComparisonSpec;
import dev.millrace.client.model.V1DeployRequest;
import dev.millrace.client.model.V1Metadata;
import dev.millrace.commands.Caller;
import dev.millrace.commands.admission.NameRule;
import dev.millrace.commands.sealing.SecretSealer;
import dev.millrace.pools.peer.RunOutput;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.projections.statement.Statements;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ResolvedArtifact;
import dev.millrace.schemas.command.ErrorCode;
import dev.millrace.schemas.request.DeleteStatement;
import dev.millrace.schemas.request.SubmitStatement;
import dev.millrace.schemas.statement.Statement;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** A comparison's life cycle. */
public record ComparisonRoutes(LogAccess log, BlobStore blobs, SecretSealer secrets, RunOutput output) {
    private static final int MAX_RECORDS = 1_000_000;
    private static final int MAX_NAME_CHARS = 40;
    private static final long MAX_WAIT_MILLIS = 30_000;

    public void addTo(Routes routes) {
        routes.on(Operation.LIST_COMPARISONS, this::list);
        routes.on(Operation.CREATE_COMPARISON, this::create);
        routes.on(Operation.GET_COMPARISON, this::get);
        routes.on(Operation.DELETE_COMPARISON, this::delete);
    }

    private void list(Exchange exchange) {
        Statements statements = log.statements(exchange);
        exchange.reply(new V1ComparisonList()
                .items(statements
                        .of(statements
                                .entries()
                                .filter(entry -> ComparisonStatements.isOutline(entry.getName(), entry.getMetadata())))
                        .sorted(Comparator.comparing(
                                outline -> outline.getMetadata().getCreatedAt()))
                        .map(outline -> new V1ComparisonEntry()
                                .metadata(ComparisonStatements.metadataOf(outline))
                                .spec(ComparisonStatements.specOf(outline)))
                        .toList()));
    }

    private void create(Exchange exchange) throws IOException {
        var body = new V1Comparison(exchange.body());
        String name = nameOf(body);
        TrialSpecs specs = specsOf(body.spec().withoutUnknownFields(), log.latest(exchange));
        List<String> submitted = new ArrayList<>();
        try {
            for (SubmitStatement each : ComparisonStatements.submissions(
                    name, specs, specs.inputs(log.statements(exchange).open()))) {
                send(exchange, each);
                submitted.add(each.getName());
            }
        } catch (Refusal refusal) {
            submitted.forEach(statement -> remove(exchange, statement));
            throw refusal;
        }
        show(exchange, name, 201, Instant.now());
    }

    private void get(Exchange exchange) throws IOException {
        long wait = exchange.query().number("wait", 0, MAX_WAIT_MILLIS).orElse(0L);
        show(exchange, exchange.path("comparison"), 200, Instant.now().plusMillis(wait));
    }

    private void delete(Exchange exchange) {
        ComparisonStatements.named(exchange.path("comparison"), log.statements(exchange))
                .all()
                .forEach(statement -> remove(exchange, statement.getName()));
        exchange.replyEmpty(204);
    }

    /** Replies once all of its statements have ended or, at the deadline, with what there is. */
    private void show(Exchange exchange, String name, int status, Instant deadline) throws IOException {
        var comparison = ComparisonStatements.named(name, log.statements(exchange));
        Optional<Statement> running = comparison.all().stream()
                .filter(each -> !TrialFindings.hasEnded(each))
                .findFirst();
        Duration left = Duration.between(Instant.now(), deadline);
        if (running.isPresent() && left.toMillis() > 0) {
            log.await(
                    exchange,
                    Lifecycle.uid(running.get()),
                    TrialFindings::hasEnded,
                    left,
                    now -> show(exchange, name, status, deadline));
            return;
        }
        CompletableFuture<TrialFindings> outline = TrialFindings.of(comparison.outline(), output);
        List<CompletableFuture<TrialFindings>> inputs = comparison.inputs().stream()
                .map(input -> TrialFindings.of(input, output))
                .toList();
        Catalog catalog = log.history(exchange)
                .at(Lifecycle.currentRun(comparison.outline()).getOrder().getCatalogRevision());
        exchange.after(
                CompletableFuture.allOf(
                        Stream.concat(Stream.of(outline), inputs.stream()).toArray(CompletableFuture<?>[]::new)),
                read -> exchange.reply(
                        status,
                        new ComparisonJson(
                                        comparison,
                                        outline.join(),
                                        inputs.stream()
                                                .map(CompletableFuture::join)
                                                .toList(),
                                        catalog)
                                .render()));
    }

    private TrialSpecs specsOf(V1ComparisonSpec spec, Catalog catalog) throws IOException {
        if (spec.records() < 1 || spec.records() > MAX_RECORDS) {
            throw spec.field(V1ComparisonSpec.RECORDS).refused("must be from 1 to " + MAX_RECORDS);
        } else if (spec.query().isPresent() && spec.deadLetterTable().isPresent()) {
            throw spec.field(V1ComparisonSpec.QUERY).refused("cannot be given together with a dead-letter table");
        } else if (!spec.checksum().matches("sha256:[0-9a-f]{64}")) {
            throw spec.field(V1ComparisonSpec.CHECKSUM).refused("must be sha256: and a digest in lower-case hex");
        }
        String digest = Resources.digestOf(spec.checksum());
        Path file = blobs.localFile(digest)
                .orElseThrow(() -> new Refusal(
                        ErrorCode.UNPROCESSABLE,
                        "The server has no JAR with the checksum %s. POST it to the environment's /staged-jars first."
                                .formatted(spec.checksum())));
        var classes = new ComparedClasses(catalog, spec.checksum(), file);
        String artifact = spec.artifact().isPresent() ? spec.artifact().get() : classes.artifact();
        NameRule.ARTIFACT.check(artifact);
        var wishes = new V1DeployRequest()
                .database(spec.database().orElse(null))
                .names(spec.names())
                .takeOver(spec.takeOver());
        return new TrialSpecs(
                spec.artifact(artifact),
                new ResolvedArtifact(artifact, catalog.lastVersionNumber(artifact) + 1, digest),
                classes.subjects(artifact, wishes),
                catalog,
                secrets.revealer(catalog.environmentName()));
    }

    /** The names of its statements are made of it. */
    private static String nameOf(V1Comparison body) {
        Optional<V1Metadata> named = body.metadata().filter(metadata -> metadata.has(V1Metadata.NAME));
        if (named.isPresent() && named.get().name().length() > MAX_NAME_CHARS) {
            throw named.get()
                    .field(V1Metadata.NAME)
                    .refused("must have at most %d characters".formatted(MAX_NAME_CHARS));
        }
        return named.map(V1Metadata::name).orElseGet(() -> EnvironmentClient.uniqueName("compare"));
    }

    private void remove(Exchange exchange, String statement) {
        send(exchange, new DeleteStatement(statement, false));
    }

    /** A request sends several commands, and each needs an id of its own. */
    private void send(Exchange exchange, SpecificRecord request) {
        log.commands()
                .send(
                        exchange.environment(),
                        request,
                        Caller.of(exchange.caller().sender()));
    }
}
