package dev.millrace.engine.internals;

import dev.millrace.engine.internals.job.PrivateField;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.SqlDialect;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.api.config.TableConfigOptions.CatalogPlanCompilation;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.delegation.Executor;
import org.apache.flink.table.delegation.InternalPlan;
import org.apache.flink.table.delegation.ParserFactory;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;
import org.apache.flink.table.delegation.StreamExecutorFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.util.MutableURLClassLoader;

/** A table environment put together from our parts, without the class path scans that Flink's own factory makes. */
public final class PlanningEnvironment extends TableEnvironmentImpl {
    private static final PlannerFactory PLANNERS = PlannerClasses.module().loadPlannerFactory();
    private static final StreamExecutorFactory EXECUTORS =
            (StreamExecutorFactory) PlannerClasses.module().loadExecutorFactory();
    private static final ParserFactory PARSERS = FactoryUtil.discoverFactory(
            PlannerClasses.module().getSubmoduleClassLoader(), ParserFactory.class, "default");

    private PlanningEnvironment(
            PlannerFactory.Context parts, ResourceManager resources, Planner planner, boolean streaming) {
        super(
                parts.getCatalogManager(),
                parts.getModuleManager(),
                resources,
                parts.getTableConfig(),
                parts.getExecutor(),
                parts.getFunctionCatalog(),
                planner,
                streaming);
    }

    /** Functions are looked up through {@code functionScope}, and all else through {@code catalogs}. */
    public static PlanningEnvironment assemble(
            Configuration configuration,
            boolean streaming,
            MutableURLClassLoader loader,
            CatalogManager catalogs,
            CatalogManager functionScope,
            ModuleManager modules) {
        Executor executor = EXECUTORS.create(new StreamExecutionEnvironment(configuration, loader));
        TableConfig config = TableConfig.getDefault();
        config.addConfiguration(configuration);
        var resources = new ResourceManager(configuration, loader);
        var functions = new FunctionCatalog(config, resources, functionScope, modules);
        var parts = new PlannerFactory.DefaultPlannerContext(executor, config, loader, modules, catalogs, functions);
        return new PlanningEnvironment(parts, resources, plannerOf(parts), streaming);
    }

    private static Planner plannerOf(PlannerFactory.Context parts) {
        Planner planner = PLANNERS.create(parts);
        if (parts.getTableConfig().getSqlDialect() == SqlDialect.DEFAULT) {
            PrivateField.PARSER_FACTORY.set(planner, PARSERS);
        }
        return planner;
    }

    public List<Transformation<?>> optimize(List<ModifyOperation> sinks) {
        return translate(sinks);
    }

    /** Its JSON names tables and functions, and holds no option of theirs. */
    public InternalPlan compileForReading(List<ModifyOperation> sinks) {
        tableConfig.set(TableConfigOptions.PLAN_COMPILE_CATALOG_OBJECTS, CatalogPlanCompilation.IDENTIFIER);
        return planner.compilePlan(sinks);
    }

    public DataTypeFactory types() {
        return getCatalogManager().getDataTypeFactory();
    }

    /** One that the statement calls, by its name as SQL writes it. */
    public FunctionDefinition function(String name) {
        return functionCatalog
                .lookupFunction(getParser().parseIdentifier(name))
                .orElseThrow()
                .getDefinition();
    }

    public StreamGraph toStreamGraph(List<Transformation<?>> transformations, String jobName) {
        return (StreamGraph) execEnv.createPipeline(transformations, tableConfig.getConfiguration(), jobName);
    }
}
