package dev.millrace.app.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.millrace.app.harness.Env;
import dev.millrace.app.harness.Jars;
import dev.millrace.app.harness.ServerProcess;
import dev.millrace.client.ClientException;
import dev.millrace.client.model.V1ErrorCode;
import dev.millrace.client.model.V1Project;
import dev.millrace.client.model.V1RevisionRange;
import dev.millrace.testkit.TestJar;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What planning, applying and reverting a project do to the catalog. */
class ProjectCatalogIT {
    private static final String WORDS = "CREATE TABLE words (word STRING) WITH ('connector' = 'datagen')";
    private static final String TAG = "CREATE FUNCTION tag AS '" + Jars.TAG + "' USING JAR 'udfs.jar'";

    private final Env env = ServerProcess.shared().newEnvironment();
    private final SentProject shop = new SentProject(env, "shop");

    @Test
    void filesComeInAnyOrderAndASecondApplyChangesNothing() throws IOException {
        shop.jar(Jars.tag("one"))
                .file("a.sql", "USE sales;\nCREATE VIEW top AS SELECT `default`.tag(t) AS middle FROM middle;")
                .file("b.sql", "CREATE VIEW sales.middle AS SELECT tag('a') AS t, 1 AS top; CREATE DATABASE sales")
                .file("c.sql", "CREATE TABLE a (tagged AS tag(word)) LIKE words;\n" + WORDS + ";" + TAG);
        long before = revision();

        assertThat(shop.steps())
                .containsExactlyInAnyOrder(
                        "CREATE udfs.jar",
                        "CREATE sales",
                        "CREATE tag",
                        "CREATE middle",
                        "CREATE top",
                        "CREATE words",
                        "CREATE a");
        assertThat(revision()).isEqualTo(before);
        V1RevisionRange applied = shop.apply();

        assertThat(applied.from()).isEqualTo(before);
        assertThat(env.rows("SELECT * FROM sales.top")).containsExactly("a-one-one");
        assertThat(env.client().listHistory().all())
                .filteredOn(event -> event.revision() > before)
                .hasSize(8)
                .allMatch(event -> event.project().equals(Optional.of("shop"))
                        && event.commit().equals(Optional.of("abc123")));
        assertThat(shop.plan().changes()).isFalse();
        assertThat(shop.apply().to()).isEqualTo(applied.to());
    }

    @Test
    void theSameTextIsPlannedAfreshWhenWhatItReadsHasChanged() {
        shop.file("v.sql", "CREATE VIEW v AS SELECT * FROM words")
                .file("t.sql", WORDS)
                .apply();

        assertThat(shop.file("t.sql", WORDS.replace("STRING", "STRING, n INT")).steps())
                .containsExactly("CHANGE words", "CHANGE v");
        assertThat(shop.file("t.sql", WORDS).steps()).isEmpty();
    }

    @Test
    void mistakesNameTheFileAndLineAndNothingIsApplied() {
        shop.file("good.sql", WORDS)
                .file(
                        "bad.sql",
                        "SET 'table.local-time-zone' = 'UTC';\r\n\r\nCREATE VIEW bad AS\r\nSELECT wrod FROM words")
                .file("after.sql", "CREATE VIEW follower AS SELECT * FROM bad")
                .file("jar.sql", "\n" + TAG)
                .file("circle.sql", "CREATE VIEW x AS SELECT * FROM y;\nCREATE VIEW y AS SELECT * FROM x");
        long before = revision();

        assertThat(shop.steps())
                .filteredOn(step -> step.contains(".sql:"))
                .satisfiesExactlyInAnyOrder(
                        step -> assertThat(step).startsWith("bad.sql:4:").contains("wrod"),
                        step -> assertThat(step).startsWith("jar.sql:2:").contains("no JAR named 'udfs.jar'"),
                        step -> assertThat(step).startsWith("circle.sql:").contains("need each other"));
        assertThatThrownBy(shop::apply).hasMessageContaining("bad.sql:4").hasMessageContaining("nothing was changed");
        assertThat(revision()).isEqualTo(before);
    }

    @Test
    void onlyWhatTheProjectMadeIsDroppedAndOnlyWhenPruning() {
        env.rows("CREATE VIEW adopted AS SELECT 1 AS n");
        new SentProject(env, "other")
                .file("o.sql", "CREATE VIEW others AS SELECT 1 AS n")
                .apply();
        shop.file(
                        "all.sql",
                        WORDS + "; CREATE VIEW made AS SELECT * FROM words; CREATE VIEW remade AS SELECT 1 AS n;"
                                + "CREATE VIEW adopted AS SELECT 2 AS n; CREATE DATABASE sales; CREATE VIEW sales.v AS SELECT 1 AS n")
                .apply();
        env.rows("DROP VIEW remade");
        env.rows("CREATE VIEW remade AS SELECT 1 AS n");
        shop.without("all.sql");

        assertThat(shop.steps()).containsExactlyInAnyOrder("KEEP made", "KEEP words", "KEEP v", "KEEP sales");
        assertThat(shop.plan().changes()).isFalse();
        env.client().applyProject(shop.document().prune(true)).send();

        assertThat(env.rows("SHOW TABLES")).containsExactly("adopted", "others", "remade");
        assertThat(env.rows("SHOW DATABASES")).containsExactly("default");
    }

    @Test
    void revertingPutsBackWhatWasChangedMadeAndDropped() throws IOException {
        shop.jar(Jars.tag("one"))
                .file("f.sql", TAG)
                .file(
                        "v.sql",
                        WORDS + "; CREATE VIEW gone AS SELECT * FROM words; CREATE VIEW v AS SELECT tag('a') AS t")
                .apply();
        V1Project first = shop.document().prune(true);
        shop.jar(Jars.tag("two"))
                .file("v.sql", "CREATE VIEW w AS SELECT 'b' AS b; CREATE VIEW v AS SELECT tag(b) AS t FROM w");
        V1RevisionRange second =
                env.client().applyProject(shop.document().prune(true)).send();
        assertThat(env.rows("SELECT t FROM v")).containsExactly("b-two");

        env.client().revertCatalog(second).send();

        assertThat(env.rows("SELECT t FROM v")).containsExactly("a-one");
        assertThat(shop.steps(first)).containsExactly("CHANGE udfs.jar");
        assertThat(shop.steps(shop.document().prune(true))).contains("DROP gone", "DROP words");
    }

    @Test
    void aChangeThatWouldBreakAViewOutsideTheProjectIsAMistake() {
        shop.file("t.sql", WORDS).apply();
        env.rows("CREATE VIEW outside AS SELECT UPPER(word) AS loud FROM words");

        assertThat(shop.file("t.sql", WORDS.replace("STRING", "STRING, n INT")).steps())
                .containsExactly("CHANGE words");
        for (String column : List.of("n INT", "word ARRAY<INT>")) {
            assertThat(shop.file("t.sql", WORDS.replace("word STRING", column))
                            .steps()
                            .get(0))
                    .startsWith("t.sql:1:")
                    .contains("would break view 'default.outside'");
        }

        env.rows("ALTER TABLE words RENAME word TO term");
        assertThat(shop.file("t.sql", WORDS.replace("word STRING", "n INT")).steps())
                .as("for a view that is broken already")
                .containsExactly("CHANGE words");
    }

    @Test
    void objectsChangeTheirKindsUnderTheProjectsViewsAndCanBePutBack() throws IOException {
        String views = "CREATE VIEW low AS SELECT * FROM words; CREATE VIEW high AS SELECT * FROM low;";
        shop.jar(Jars.tag("one"))
                .file("f.sql", TAG + "; CREATE VIEW tagged AS SELECT tag('a') AS t")
                .file("t.sql", views + WORDS)
                .apply();
        V1Project first = shop.document();
        shop.jar(new TestJar()
                        .example(
                                "public class Tag extends TableFunction<String> { public void eval(String s) { collect(s); } }")
                        .bytes())
                .file("f.sql", TAG + "; CREATE VIEW tagged AS SELECT t FROM LATERAL TABLE(tag('b')) AS x(t)")
                .file("t.sql", views + "CREATE VIEW words AS SELECT 'c' AS word");
        assertThat(shop.steps())
                .filteredOn(step -> step.contains("Add --prune"))
                .hasSize(2);

        V1RevisionRange second =
                env.client().applyProject(shop.document().prune(true)).send();
        assertThat(env.rows("SELECT t || word FROM tagged, high")).containsExactly("bc");

        env.client().revertCatalog(second).send();
        assertThat(shop.steps(first)).containsExactly("CHANGE udfs.jar");
    }

    @Test
    void aJarThatIsNamedWithItsVersionIsToldItsName() throws IOException {
        shop.jar(Jars.tag("one")).file("f.sql", TAG.replace("udfs.jar", "udfs-1.2.jar"));

        assertThat(shop.steps().get(0)).contains("f.sql:1:", "Write 'udfs.jar' for 'udfs-1.2.jar'");
    }

    @Test
    void revertingRefusesToUndoALaterChange() {
        shop.file("v.sql", "CREATE VIEW v AS SELECT 1 AS n").apply();
        V1RevisionRange second =
                shop.file("v.sql", "CREATE VIEW v AS SELECT 2 AS n").apply();
        env.rows("ALTER VIEW v AS SELECT 3 AS n");

        assertThatThrownBy(() -> env.client().revertCatalog(second).send()).hasMessageContaining("was changed again");
    }

    @Test
    void aFunctionThatFollowsItsJarCanMoveToAnotherClassWithIt() throws IOException {
        env.register("tag", Jars.TAG, env.upload("udfs.jar", Jars.tag("one")));
        assertThat(shop.jar(Jars.tag("one"))
                        .file("f.sql", TAG.replace("'udfs", "'cmf://elsewhere/udfs"))
                        .steps())
                .isEmpty();

        shop.jar(new TestJar()
                        .example(
                                "public class Renamed extends ScalarFunction { public String eval(String s) { return s + \"-new\"; } }")
                        .bytes())
                .file("f.sql", TAG.replace("Tag", "Renamed"))
                .apply();

        assertThat(env.rows("SELECT tag('a')")).containsExactly("a-new");
    }

    @Test
    void aSecretIsNeverShownAndItsMaskStandsOnlyInAnUnchangedDefinition() {
        String table =
                "CREATE TABLE t (n INT) WITH ('connector' = 'jdbc', 'url' = 'jdbc:postgresql://127.0.0.1:%d/db', 'table-name' = 't', 'username' = 'u', 'password' = '%s')";
        shop.file("t.sql", table.formatted(1, "hunter2hunter2"));
        assertThat(shop.plan().toString()).contains("******").doesNotContain("hunter2", "sealed");
        shop.apply();

        assertThat(shop.steps()).isEmpty();
        assertThat(shop.file("t.sql", table.formatted(1, "******")).steps()).isEmpty();
        assertThat(refusals()).isEmpty();
        assertThat(shop.file("t.sql", table.formatted(1, "another-one")).steps())
                .containsExactly("CHANGE t");
        assertThat(refusals())
                .singleElement()
                .asString()
                .contains("PlanProject", "'shop'")
                .doesNotContain("another-one");
        assertThat(shop.file("t.sql", table.formatted(2, "******")).steps())
                .singleElement()
                .asString()
                .contains("t.sql:1", "${secret:mapping/key}");
    }

    @Test
    void viewsTakeTheNewTypeOfAColumnBelowThemWhetherExportedOrNot() {
        String table = "CREATE TABLE t (n %s) WITH ('connector' = 'datagen')";
        shop.file("t.sql", table.formatted("INT"))
                .file("low.sql", "CREATE VIEW low AS SELECT n FROM t")
                .file("high.sql", "CREATE VIEW high AS SELECT n FROM low")
                .file("count.sql", "CREATE VIEW counted AS SELECT COUNT(n) AS c FROM high")
                .apply();
        shop.file(
                "low.sql",
                "CREATE VIEW `default`.`low` (`n`) AS SELECT `t`.`n` FROM `_env_%s`.`default`.`t` AS `t`"
                        .formatted(env.name()));
        assertThat(shop.steps()).isEmpty();

        assertThat(shop.file("t.sql", table.formatted("BIGINT")).steps())
                .containsExactly("CHANGE t", "CHANGE low", "CHANGE high");
        shop.apply();
        assertThat(shop.steps()).isEmpty();
    }

    @Test
    void ofTwoRacingAppliesOneWinsWhole() {
        long planned = revision();
        List<CompletableFuture<String>> racers = Stream.of("left", "right")
                .map(side -> CompletableFuture.supplyAsync(
                        () -> {
                            V1Project project = new SentProject(env, "shop")
                                    .file(
                                            "v.sql",
                                            "CREATE VIEW v1 AS SELECT '%1$s' AS s; CREATE VIEW v2 AS SELECT '%1$s' AS s"
                                                    .formatted(side))
                                    .document();
                            try {
                                env.client()
                                        .applyProject(project)
                                        .ifMatch(String.valueOf(planned))
                                        .send();
                                return side;
                            } catch (ClientException refused) {
                                return refused.is(V1ErrorCode.REVISION_MISMATCH) ? "moved" : refused.getMessage();
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();

        List<String> outcomes =
                racers.stream().map(CompletableFuture::join).sorted().toList();

        String winner = env.rows("SELECT s FROM v1").get(0);
        assertThat(outcomes).containsExactlyInAnyOrder(winner, "moved");
        assertThat(env.rows("SELECT s FROM v2")).containsExactly(winner);
        assertThat(revision()).isEqualTo(planned + 3);
    }

    private List<String> refusals() {
        return Lists.transform(
                env.client().listRefusals().all(), refusal -> refusal.json().toString());
    }

    private long revision() {
        return env.client().getSnapshot().send().revision();
    }
}
