package dev.millrace.engine.planner;

import dev.millrace.calls.planner.ArtifactFile;
import dev.millrace.engine.function.UserCode;
import dev.millrace.engine.internals.CatalogManagers;
import dev.millrace.engine.internals.LongLists;
import dev.millrace.engine.internals.OperatorNames;
import dev.millrace.engine.internals.PlanningEnvironment;
import dev.millrace.engine.planner.cases.TableStandIns;
import dev.millrace.engine.planner.catalog.CatalogClient;
import dev.millrace.engine.planner.catalog.Connectors;
import dev.millrace.engine.planner.catalog.Ddl;
import dev.millrace.engine.planner.catalog.EnvironmentCatalog;
import dev.millrace.engine.planner.catalog.FunctionSearch;
import dev.millrace.engine.planner.catalog.ResolvedObjects;
import dev.millrace.engine.planner.catalog.StatementFunctions;
import dev.millrace.engine.planner.config.StatementSettings;
import dev.millrace.engine.planner.letters.ErrorHandlings;
import dev.millrace.engine.planner.letters.LetterInserts;
import dev.millrace.engine.planner.letters.LetterTargets;
import dev.millrace.engine.planner.script.Sql;
import dev.millrace.engine.planner.topic.TopicCatalogs;
import dev.millrace.engine.planner.topic.TopicDdl;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.statement.Compilation;
import dev.millrace.schemas.statement.Traits;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.OptimizerConfigOptions;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.Operation;
import org.jspecify.annotations.Nullable;

/** Everything that one compile works with. Nothing in it is used again. */
final class PlanningSession {
    final CatalogClient client;
    final UserCode code;
    final StatementSettings settings;
    final @Nullable Object aboutState;
    final ResolvedObjects dependencies = new ResolvedObjects();
    final StatementFunctions functions;
    final ErrorHandlings errorHandlings;
    final Connectors connectors;
    final FunctionSearch functionSearch;
    final PlanningEnvironment flink;

    final TopicCatalogs topics;

    PlanningSession(CatalogClient client, UserCode code, StatementSettings settings, @Nullable Object aboutState) {
        this.aboutState = aboutState;
        this.client = client;
        this.code = code;
        this.settings = settings;
        functions = new StatementFunctions(client, code, dependencies);
        errorHandlings = new ErrorHandlings(settings);
        connectors = new Connectors(client, code, errorHandlings, TableStandIns.of(settings), aboutState == null);
        var catalog = new EnvironmentCatalog(client, functions, dependencies, this::flink, this::meetTopic);

        Configuration configuration = settings.toConfiguration();
        if (errorHandlings.ofFunctions().skips()) {
            // A batch plan would merge steps around a join into one operator, from within which no letter gets out.
            configuration.set(OptimizerConfigOptions.TABLE_OPTIMIZER_MULTIPLE_INPUT_ENABLED, false);
        }
        CatalogManager catalogs = CatalogManagers.of(client.catalogName(), catalog, configuration, code.loader());
        CatalogManager functionScope = CatalogManagers.of(client.catalogName(), catalog, configuration, code.loader());
        functionSearch = new FunctionSearch(functions, functionScope, this::currentDatabase);
        functionSearch.loadModule(connectors.factoryIdentifier(), connectors);
        flink = PlanningEnvironment.assemble(
                configuration, settings.isStreaming(), code.loader(), catalogs, functionScope, functionSearch);
        OperatorNames.tellApart(flink.getConfig(), functions::isNamesake);
        topics = new TopicCatalogs(client, catalog, dependencies, connectors, flink);
    }

    /** The one in which functions are sought first. A Kafka catalog has none, and leaves that to the environment's default. */
    String currentDatabase() {
        return flink.getCurrentCatalog().equals(client.catalogName())
                ? flink.getCurrentDatabase()
                : ObjectRefs.DEFAULT_DATABASE;
    }

    /** Clients name the database `default` whatever the catalog, and mean none by it. */
    void start(String catalog, String database) {
        String name = catalog.isEmpty() ? client.catalogName() : catalog;
        boolean unnamed = database.isEmpty()
                || (database.equals(ObjectRefs.DEFAULT_DATABASE)
                        && topics.named(name)
                                .filter(kafka -> !kafka.databaseExists(database))
                                .isPresent());
        topics.use(name, unnamed ? Optional.empty() : Optional.of(database));
    }

    Ddl ddl() {
        return new Ddl(client, functions, dependencies, flink, topics);
    }

    LetterInserts letterInserts() {
        return new LetterInserts(new LetterTargets(flink, client, connectors, topicDdl(), errorHandlings));
    }

    TopicDdl topicDdl() {
        return new TopicDdl(topics, client, dependencies, flink);
    }

    Operation parse(Sql sql) {
        functions.noteCallsIn(sql.text());
        return topics.parse(sql);
    }

    Compilation compilation(Traits traits) {
        return Compilation.newBuilder()
                .setTraits(traits)
                .setArtifacts(
                        code.jars().stream().map(ArtifactFile::getArtifact).toList())
                .setDependencies(dependencies.ofStatement())
                .setTopics(topics.used())
                .setWrittenTopics(topics.written())
                .setUdfJarUris(functions.jarUris())
                .setConnectorJarUris(connectors.jarUris())
                .setShortensLists(LongLists.areShortened(flink.getConfig()))
                .build();
    }

    private void meetTopic() {
        topics.meetTopic();
    }

    private PlanningEnvironment flink() {
        return flink;
    }
}
