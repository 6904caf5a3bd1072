package dev.millrace.engine.planner.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.schemas.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LongChainsTest {
    @ParameterizedTest
    @CsvSource({
        "SELECT CASE %s END FROM t, WHEN a THEN f(b), 5000, 5000 branches",
        "SELECT 1 %s, UNION ALL (SELECT 1), 2000, 2000 UNIONs",
        "SELECT 1 FROM t WHERE a %s, OR f(a) LIKE b, 3000, 3000 LIKE tests"
    })
    void oneLinkPastTheLimitIsRefused(String sql, String link, int most, String said) {
        assertThat(StatementScript.of(sql.formatted((link + " ").repeat(most))).statements())
                .hasSize(1);
        assertThatThrownBy(() -> StatementScript.of(sql.formatted((link + " ").repeat(most + 1))))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("more than " + said);
    }

    @Test
    void manyShortChainsAreNoLongOne() {
        String sql = "SELECT " + "CASE WHEN a LIKE b THEN (SELECT 1 UNION SELECT 2) END, ".repeat(6000) + "1 FROM t";

        assertThat(StatementScript.of(sql).statements()).hasSize(1);
    }
}
