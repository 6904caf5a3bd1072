package dev.millrace.api.http;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalOnlyTest {
    @ParameterizedTest
    @CsvSource({
        "localhost:8080,,",
        "127.0.0.1,,",
        "[::1]:8080,,",
        "LOCALHOST:8080,,none",
        "localhost:8080,http://localhost:8080,same-origin"
    })
    void letsInToolsAndTheServersOwnPages(String host, String origin, String fetchSite) {
        assertThatCode(() -> LocalOnly.check(host, origin, fetchSite)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8080,https://example.invalid,",
        "localhost:8080,null,",
        "localhost:8080,http://localhost:3000,",
        "localhost:8080,,cross-site",
        "localhost:8080,,same-site",
        "rebound.invalid:8080,http://rebound.invalid:8080,same-origin",
        "127.0.0.1.rebound.invalid,,",
        "localhost.rebound.invalid,,",
        "0.0.0.0:8080,,"
    })
    void keepsOutOtherPages(String host, String origin, String fetchSite) {
        assertThatThrownBy(() -> LocalOnly.check(host, origin, fetchSite)).hasMessageContaining("no login");
    }
}
