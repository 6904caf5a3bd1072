package dev.millrace.engine.planner;

import static dev.millrace.engine.planner.TestEnvironment.statement;
import static dev.millrace.engine.planner.TestTopics.EAST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.calls.planner.AlterTopicTable;
import dev.millrace.calls.planner.CreateTopicTable;
import dev.millrace.calls.planner.DropTopicTable;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.statement.Execution;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What DDL on a Kafka catalog asks of the service. */
class TopicDdlTest {
    private TestEnvironment env;

    @BeforeEach
    void start(@TempDir Path folder) {
        env = TestEnvironment.withUsersAndFunctions(folder);
        env.topics.add("people", false, null, TopicTablesTest.PERSON);
    }

    @Test
    void aNewTableIsAvroWhereThereIsARegistryAndJsonElsewhere() {
        CreateTopicTable avro = create(
                "CREATE TABLE corp.east.t (id BIGINT PRIMARY KEY NOT ENFORCED, name STRING) DISTRIBUTED INTO 4 BUCKETS WITH ('kafka.retention.time' = '7 d')");
        CreateTopicTable json = create("CREATE TABLE local.kafka.t (id BIGINT, name STRING)");

        assertThat(avro.getPartitions()).isEqualTo(4);
        assertThat(avro.getTopicConfig()).isEqualTo(Map.of("cleanup.policy", "compact", "retention.ms", "604800000"));
        assertThat(avro.getKey().getText()).contains("\"id\"");
        assertThat(avro.getValue().getText()).doesNotContain("\"id\"");
        assertThat(json.getValue()).isNull();
        assertThat(json.getTable().getOptions()).containsEntry("value.format", "json");
    }

    @Test
    void aNewTableHasTheColumnsThatWereDeclaredInTheirOrder() {
        List<String> tails = List.of(
                ")",
                ", PRIMARY KEY (c, b) NOT ENFORCED)",
                ") DISTRIBUTED BY (b)",
                ") DISTRIBUTED BY (c) WITH ('key.format' = 'raw')");
        for (String database : List.of("corp.east", "local.kafka")) {
            for (String tail : tails) {
                String table = database + ".t" + tails.indexOf(tail);
                create("CREATE TABLE %s (a ROW<x INT, y ARRAY<STRING>>, twice AS b * 2, b INT, c STRING%s"
                        .formatted(table, tail));

                assertThat(env.answer("DESCRIBE " + table))
                        .as(tail)
                        .extracting(row -> row.get(0))
                        .containsExactly("a", "twice", "b", "c", "$rowtime");
                assertThat(env.job("INSERT INTO %1$s SELECT a, b, c FROM %1$s".formatted(table))
                                .getCompilation()
                                .getTopics())
                        .hasSize(1);
            }
        }
    }

    @Test
    void aTableThatCouldNotWorkIsRefusedWithItsCause() {
        Map.of(
                        "(a INT) WITH ('connector' = 'kafka')", "names no connector",
                        "(a INT) WITH ('value.format' = 'avro-registry')", "no schema registry",
                        "(a INT) WITH ('value.format' = 'jsno')", "'json'",
                        "(a INT) WITH ('changelog.mod' = 'append')", "'changelog.mode'",
                        "(a INT) WITH ('changelog.mode' = 'upsert')", "PRIMARY KEY",
                        "(a INT) WITH ('kafka.retention.time' = 'long')", "'7 d'",
                        "(a INT) WITH ('scan.startup.mode' = 'first')", "scan.startup.mode",
                        "(a INT) PARTITIONED BY (a)", "DISTRIBUTED BY",
                        "(a INT PRIMARY KEY NOT ENFORCED, b INT) DISTRIBUTED BY (b)", "one key")
                .forEach((rest, cause) -> assertThat(env.rejection("CREATE TABLE local.kafka.t " + rest))
                        .as(rest)
                        .contains(cause));
        assertThat(env.rejection("CREATE VIEW corp.east.v AS SELECT 1")).contains("_env_my-env");
    }

    @Test
    void aTableOfTheEnvironmentIsLikeATopicOnlyInItsColumns() {
        String copy = "CREATE TABLE copied WITH (%s) LIKE corp.east.people %s";

        assertThat(List.of(
                        env.rejection("CREATE TABLE copied LIKE corp.east.people"),
                        env.rejection(copy.formatted("'connector' = 'blackhole'", "(EXCLUDING OPTIONS)"))))
                .allSatisfy(refusal -> assertThat(refusal).contains("'copied'", "(EXCLUDING ALL)"));
        env.ddl(copy.formatted("'connector' = 'blackhole'", "(EXCLUDING ALL)"));
        env.job("INSERT INTO copied SELECT * FROM corp.east.people");
    }

    @Test
    void alterLaysColumnsAWatermarkAndOptionsOverASubjectThatGoesOnChanging() {
        env.ddl(
                "ALTER TABLE corp.east.people ADD (shout AS tag(name), at_time AS TO_TIMESTAMP_LTZ(id, 3), place BIGINT METADATA FROM 'offset' VIRTUAL)");
        env.ddl("ALTER TABLE corp.east.people ADD WATERMARK FOR at_time AS at_time - INTERVAL '1' SECOND");
        env.ddl("ALTER TABLE corp.east.people MODIFY WATERMARK FOR at_time AS at_time - INTERVAL '5' SECOND");
        var last =
                (AlterTopicTable) env.ddl("ALTER TABLE corp.east.people SET ('scan.bounded.mode' = 'latest-offset')");
        env.topics
                .add("people", false, null, TopicTablesTest.PERSON.replace("]}]}", "]},{'name':'age','type':'int'}]}"))
                .setDefinition(last.getTable());

        assertThat(last.getTable().getDependencies()).containsExactly(ObjectRefs.function("default", "tag"));
        assertThat(last.getTable().getWatermark().getExpression()).contains("'5'");
        assertThat(env.answer("DESCRIBE corp.east.people"))
                .extracting(row -> row.get(0))
                .containsExactly("key", "id", "name", "shout", "at_time", "place", "age", "$rowtime");
        assertThat(env.job("SELECT shout, place, age FROM corp.east.people")
                        .getCompilation()
                        .getTraits()
                        .getBounded())
                .isTrue();
    }

    @Test
    void theDefaultWatermarkIsNotStoredAndComesBack() {
        var optionOnly =
                (AlterTopicTable) env.ddl("ALTER TABLE corp.east.people SET ('scan.startup.mode' = 'latest-offset')");
        var own = (AlterTopicTable)
                env.ddl("ALTER TABLE corp.east.people MODIFY WATERMARK FOR $rowtime AS $rowtime - INTERVAL '1' MINUTE");
        var dropped = (AlterTopicTable) env.ddl("ALTER TABLE corp.east.people DROP WATERMARK");

        assertThat(optionOnly.getTable().getWatermark()).isNull();
        assertThat(own.getTable().getWatermark().getColumn()).isEqualTo("$rowtime");
        assertThat(dropped.getTable().getWatermark()).isNull();
        assertThat(env.answer("DESCRIBE corp.east.people").toString()).contains("*ROWTIME*");
    }

    @Test
    void alterChangesNothingThatRecordsWereWrittenWith() {
        Map.of(
                        "ADD extra INT", "Register a new schema",
                        "DROP name", "Register a new schema",
                        "SET ('value.format' = 'json')", "written already",
                        "SET ('kafka.retention.time' = '1 d')", "only when it is created",
                        "RENAME TO other", "cannot rename")
                .forEach((change, cause) -> assertThat(env.rejection("ALTER TABLE corp.east.people " + change))
                        .as(change)
                        .contains(cause));
    }

    @Test
    void rawBytesCanBeReadAsText() {
        env.topics.add("lines", false, null, null);
        env.ddl("ALTER TABLE corp.east.lines MODIFY (`key` STRING, val STRING)");

        assertThat(env.job("SELECT tag(val), tag(`key`) FROM corp.east.lines")
                        .getCompilation()
                        .getTraits()
                        .getAppendOnly())
                .isTrue();
    }

    @Test
    void createTableAsIsDdlFirstAndAnInsertOnceItsTableIsThere() {
        for (String target :
                List.of("corp.east.counts", "local.kafka.counts", "counts WITH ('connector' = 'blackhole')")) {
            String sql = "CREATE TABLE %s AS SELECT name, COUNT(*) AS n FROM corp.east.people GROUP BY name"
                    .formatted(target);

            assertThat(env.plan(statement(sql), PlannedChange.class).getThenInserts())
                    .isTrue();
            env.ddl(sql);
            assertThat(env.job(statement(sql).setTargetCreated(true))
                            .getCompilation()
                            .getTraits()
                            .getExecution())
                    .isEqualTo(Execution.INSERT);
        }
        assertThat(env.answer("DESCRIBE corp.east.counts").get(0)).contains("PRI(name)");
    }

    @Test
    void createTableAsPutsNoFieldOfANewSchemaIntoAnothersColumn() {
        String place =
                "{'type':'record','name':'P','fields':[{'name':'%s','type':'string'},{'name':'%s','type':'string'}]}";
        String sql = "CREATE TABLE local.kafka.copy AS SELECT * FROM corp.east.places";
        env.topics.add("places", false, null, place.formatted("city", "country"));
        env.ddl(sql);

        env.topics.add("places", false, null, place.formatted("country", "city"));

        assertThat(env.rejection(statement(sql).setTargetCreated(true)))
                .contains("[key, country, city]", "'copy' has [key, city, country]");
    }

    @Test
    void anAnalystsHintCanEndAQueryAndChangeNothingElse() {
        String query = "SELECT name FROM corp.east.people /*+ OPTIONS('scan.bounded.mode' = 'latest-offset'%s) */";

        assertThat(env.job(statement(query.formatted("")).setQueriesOnly(true))
                        .getCompilation()
                        .getTraits()
                        .getBounded())
                .isTrue();
        assertThat(env.rejection(statement(query.formatted(", 'properties.isolation.level' = 'read_uncommitted'"))
                        .setQueriesOnly(true)))
                .contains("analyst");
    }

    @Test
    void createTableAsThatCouldNotInsertAsksForNoTable() {
        assertThat(
                        env.rejection(
                                "CREATE TABLE local.kafka.t WITH ('changelog.mode' = 'append') AS SELECT name, COUNT(*) AS n FROM corp.east.people GROUP BY name"))
                .contains("PRIMARY KEY");
        assertThat(env.rejection(statement("CREATE TABLE local.kafka.t AS SELECT name FROM users")
                        .setQueriesOnly(true)))
                .contains("analyst");
        assertThat(env.answer("EXPLAIN CREATE TABLE local.kafka.t AS SELECT name FROM users")
                        .toString())
                .contains("users");
    }

    @Test
    void dropNamesTheTopic() {
        assertThat(env.ddl("USE CATALOG corp; DROP TABLE IF EXISTS people"))
                .isEqualTo(new DropTopicTable(EAST.topic("people"), true));
    }

    private CreateTopicTable create(String sql) {
        return (CreateTopicTable) env.ddl(sql);
    }
}
