package dev.millrace.engine.planner;

import static dev.millrace.engine.planner.TestEnvironment.statement;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.millrace.calls.planner.PlannedChange;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.catalog.View;
import dev.millrace.schemas.request.PutView;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewDefinitionsTest {
    private static final String SALES = """
            CREATE VIEW sales (id, who, cents, placed, seen, local_time, parts, attributes, detail, unit) AS
            SELECT id, tag(buyer), cents, placed, seen, CAST(placed AS TIMESTAMP_LTZ(3)), parts, attributes, detail, 1
            FROM orders""";
    private static final List<String> QUERIES = List.of(
            "SELECT * FROM sales",
            "SELECT * FROM (SELECT tag(who), cents + 1, unit FROM sales) WHERE unit > '0'",
            "SELECT who, SUM(cents), COUNT(*), MAX(unit), AVG(cents) AS mean FROM sales GROUP BY who HAVING COUNT(*) > 1",
            "SELECT COUNT(*), SUM(unit), MAX(placed) FROM sales",
            "SELECT DISTINCT who FROM sales ORDER BY who LIMIT 3",
            "SELECT s.*, u.age FROM users u LEFT JOIN sales s ON s.who = u.name",
            "SELECT /*+ BROADCAST(sales) */ id, age FROM sales JOIN users ON who = name",
            "SELECT id FROM sales a JOIN sales b USING (id)",
            "SELECT window_start, window_time, SUM(cents) FROM TUMBLE(TABLE sales, DESCRIPTOR(placed), INTERVAL '1' MINUTE) GROUP BY window_start, window_end, window_time",
            "SELECT TUMBLE_PROCTIME(seen, INTERVAL '1' MINUTE) AS t, COUNT(*) AS n FROM sales GROUP BY TUMBLE(seen, INTERVAL '1' MINUTE)",
            "SELECT id, ROW_NUMBER() OVER (PARTITION BY who ORDER BY placed), SUM(cents) OVER (PARTITION BY who ORDER BY placed) FROM sales",
            "SELECT id, part, detail.note, attributes['a'] FROM sales CROSS JOIN UNNEST(parts) AS p (part)",
            "SELECT * FROM sales, LATERAL TABLE(words(who))",
            "SELECT name, (SELECT MAX(unit) FROM sales WHERE who = name) FROM users WHERE age IN (SELECT id FROM sales)",
            "WITH big AS (SELECT id, placed FROM sales WHERE cents > 9) SELECT * FROM big UNION ALL SELECT id, placed FROM sales",
            "SELECT CASE unit WHEN 1 THEN 'a' END, COALESCE(who, 'x'), NULLIF(id, 2), who || CAST(id AS STRING), id BETWEEN 1 AND 2 FROM sales",
            "SELECT o.id, s.who FROM orders o JOIN sales FOR SYSTEM_TIME AS OF o.placed AS s ON o.id = s.id",
            "SELECT * FROM sales MATCH_RECOGNIZE (PARTITION BY who ORDER BY placed MEASURES a.id AS first_id PATTERN (a b) DEFINE b AS b.cents > a.cents)",
            "SELECT who, GROUPING(who), COUNT(*) FROM sales GROUP BY ROLLUP (who)",
            "SELECT * FROM (VALUES (1, 'a'), (2, 'bc')) AS t (n, s), sales",
            "SELECT * FROM (SELECT * FROM (SELECT id FROM sales)), (SELECT 1 AS n1), (VALUES (2)) AS t (n)",
            "SELECT tag(who) FROM sales WHERE who <> 'é''s \\ \n😀' AND who <> U&'a' AND who <> '_UTF16'''",
            "SELECT id FROM sales ORDER BY cents + 1 LIMIT 3",
            "SELECT id AS k, COUNT(*) FROM sales GROUP BY id ORDER BY k, 2 LIMIT 3",
            "SELECT 1e3, 1.50, TIMESTAMP '2020-01-01 00:00:00.100', X'0A', CAST(NULL AS ROW<a INT>), U&'\\00e9', TRIM(who), JSON_VALUE(who, '$.a'), JSON_OBJECT('a' VALUE id), id IN (1, 2), SUBSTRING(who FROM 1), TIMESTAMPADD(DAY, 1, placed), YEAR(placed), id = cents, - -id FROM sales",
            "SELECT * FROM of_topic, with_offsets");

    private static TestEnvironment env;

    @BeforeAll
    static void defineWhatTheViewsRead(@TempDir Path folder) {
        env = TestEnvironment.withUsersAndFunctions(folder);
        env.topics.add("people", false, null, TopicTablesTest.PERSON);
        env.ddl("""
                CREATE TABLE orders (
                  id INT NOT NULL, buyer STRING, cents DECIMAL(10, 2), placed TIMESTAMP(3), seen AS PROCTIME(), parts ARRAY<STRING NOT NULL>,
                  attributes MAP<STRING, INT>, detail ROW<note STRING>, WATERMARK FOR placed AS placed
                ) WITH ('connector' = 'datagen')""");
        env.ddl("""
                CREATE TABLE with_offsets (n INT, pos BIGINT METADATA FROM 'offset' VIRTUAL) WITH (
                  'connector' = 'kafka', 'topic' = 't', 'format' = 'json', 'properties.bootstrap.servers' = '127.0.0.1:1')""");
        env.ddl(SALES);
        env.ddl("CREATE VIEW of_topic AS SELECT * FROM corp.east.people");
    }

    @AfterEach
    void forgetOutlines() {
        env.outlines.clear();
    }

    @Test
    void aViewOnOutlinesIsTheSameAsOnTheViewsThemselves() {
        List<PlannedChange> onViews = Lists.transform(QUERIES, query -> planned("CREATE VIEW v AS " + query)).stream()
                .toList();

        env.outlines.put(ObjectRefs.view("default", "sales"), planned(SALES).getOutline());
        env.outlines.put(
                ObjectRefs.view("default", "of_topic"),
                planned("CREATE VIEW of_topic AS SELECT * FROM corp.east.people")
                        .getOutline());

        for (int i = 0; i < QUERIES.size(); i++) {
            PlannedChange onOutlines = planned("CREATE VIEW v AS " + QUERIES.get(i));
            assertThat(onOutlines.getRequest()).isEqualTo(onViews.get(i).getRequest());
            assertThat(onOutlines.getOutline())
                    .isNotNull()
                    .isEqualTo(onViews.get(i).getOutline());
        }
        assertThat(planned("CREATE VIEW v AS SELECT * FROM sales")
                        .getCompilation()
                        .getDependencies())
                .containsExactly(ObjectRefs.view("default", "sales"));
    }

    @Test
    void aViewWithAClassOfAJarOrATimeAttributeWithinAColumnHasNoOutline() {
        env.function("wrap", "Wrap", env.upload("boxes.jar", Examples.boxes("one")));

        assertThat(planned("CREATE VIEW v AS SELECT ARRAY[wrap(who)] FROM sales")
                        .getOutline())
                .isNull();
        assertThat(planned("CREATE VIEW v AS SELECT ROW(id, placed) FROM sales").getOutline())
                .isNull();
    }

    @Test
    void aViewDefinedByItsStoredQueryIsStoredTheSame() {
        for (String query : QUERIES) {
            View first = viewOf(query);

            assertThat(viewOf(first.getExpandedQuery()))
                    .extracting(View::getExpandedQuery, View::getColumns)
                    .containsExactly(first.getExpandedQuery(), first.getColumns());
        }
    }

    private static View viewOf(String query) {
        return ((PutView) planned("CREATE VIEW v AS " + query).getRequest()).getView();
    }

    private static PlannedChange planned(String sql) {
        return env.plan(statement(sql), PlannedChange.class);
    }
}
