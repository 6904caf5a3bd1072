package dev.millrace.app.audit;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import dev.millrace.app.CommandFailure;
import dev.millrace.app.broker.EmbeddedBroker;
import dev.millrace.app.broker.Ports;
import dev.millrace.app.serve.BlobStoreOptions;
import dev.millrace.app.serve.DataFolder;
import dev.millrace.app.serve.Resources;
import dev.millrace.artifacts.BlobStore;
import dev.millrace.projections.log.Integrity;
import dev.millrace.projections.log.LogReader;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.Topics;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Says where an installation's topics and blobs are. */
final class LogOptions {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "The data folder of a server with an embedded broker, running or stopped. Default: data.")
    private @Nullable Path dataFolder;

    @Option(
            names = {"--bootstrap-server", "--kafka.bootstrap-servers"},
            paramLabel = "HOST:PORT",
            description = "A Kafka cluster, instead of a data folder.")
    private @Nullable String bootstrapServer;

    @Option(names = "--command-config", paramLabel = "FILE", description = "A properties file for the Kafka clients.")
    private @Nullable Path clientFile;

    @Option(
            names = {"--topic-prefix", "--kafka.topic-prefix"},
            paramLabel = "PREFIX",
            description = "Default: ${DEFAULT-VALUE}")
    private String topicPrefix = Topics.DEFAULT.prefix();

    @Mixin
    private final BlobStoreOptions blobs = new BlobStoreOptions();

    @FunctionalInterface
    interface Work {
        void on(Installation installation) throws IOException;
    }

    /** On a log that exists. */
    void read(Work work) throws Exception {
        if (bootstrapServer == null && Files.notExists(DataFolder.kafkaIn(folder()))) {
            throw new CommandFailure(
                    "%s is not a Millrace data folder. Give --data-dir or --bootstrap-server.".formatted(folder()));
        }
        open(installation -> {
            String topic = installation.topics().catalogEvents();
            if (installation.reader().partitions(topic) == 0) {
                throw new CommandFailure(
                        "The cluster has no topic %s. Check --bootstrap-server and --topic-prefix.".formatted(topic));
            }
            work.on(installation);
        });
    }

    /** Starts the broker of a data folder whose server is stopped, and stops it afterwards. */
    void open(Work work) throws Exception {
        if (bootstrapServer != null && dataFolder != null) {
            throw new CommandFailure("--data-dir and --bootstrap-server name two logs. Give one of them.");
        }
        Map<String, String> client = clientProperties();
        try (var resources = new Resources()) {
            Optional<DataFolder.Addresses> running =
                    bootstrapServer == null ? DataFolder.runningIn(folder()) : Optional.empty();
            client.put(
                    "bootstrap.servers",
                    bootstrapServer != null
                            ? bootstrapServer
                            : running.isPresent() ? running.get().bootstrapServers() : startBroker(resources));
            var topics = new Topics(topicPrefix);
            LogReader reader = resources.add(new LogReader(client));
            work.on(new Installation(
                    client,
                    topics,
                    reader,
                    Integrity.skippedPlaces(reader, topics),
                    () -> openBlobs(resources),
                    running.map(DataFolder.Addresses::url).orElse(null)));
        } catch (KafkaException | CompletionException e) {
            throw new CommandFailure(
                    "Kafka at %s failed: %s. Check the address and --command-config."
                            .formatted(
                                    client.get("bootstrap.servers"),
                                    Throwables.getRootCause(e).getMessage()),
                    e);
        } catch (IOException | UncheckedIOException e) {
            throw new CommandFailure("A file cannot be used: " + Throwables.getRootCause(e), e);
        } catch (Refusal refusal) {
            throw new CommandFailure(refusal.getMessage(), refusal);
        }
    }

    private BlobStore openBlobs(Resources resources) {
        if (bootstrapServer != null && blobs.location().isEmpty()) {
            throw new CommandFailure("This needs the artifacts' bytes too. Say where they are with --blob-store.");
        }
        return blobs.openForTool(folder(), resources);
    }

    private String startBroker(Resources resources) throws Exception {
        DataFolder data = resources.add(DataFolder.open(folder()));
        return resources
                .add(EmbeddedBroker.start(data.kafka(), Ports.free(), Map.of()))
                .bootstrapServers();
    }

    private Path folder() {
        return Objects.requireNonNullElse(dataFolder, Path.of("data")).toAbsolutePath();
    }

    private Map<String, String> clientProperties() {
        var properties = new Properties();
        if (clientFile != null) {
            try {
                properties.load(
                        new StringReader(CharMatcher.is('\uFEFF').trimLeadingFrom(Files.readString(clientFile))));
            } catch (IOException | IllegalArgumentException e) {
                throw new CommandFailure("Cannot read %s as UTF-8 properties: %s".formatted(clientFile, e), e);
            }
        }
        return new HashMap<>(Maps.fromProperties(properties));
    }
}
