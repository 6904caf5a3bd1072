package dev.millrace.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtifactUriTest {
    @Test
    void aVersionPinsAndNoneOrLatestFollows() {
        assertThat(ArtifactUri.parse("cmf://prod/udfs.jar?version=12", "prod").version())
                .isEqualTo(OptionalInt.of(12));
        assertThat(ArtifactUri.parse("cmf://prod/udfs.jar", "prod").follows("udfs.jar"))
                .isTrue();
        assertThat(ArtifactUri.parse("cmf://prod/udfs.jar?version=latest", "prod")
                        .follows("udfs.jar"))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "file:///tmp/udfs.jar, not a cmf:// URI",
        "cmf://test/udfs.jar, belongs to environment 'test'",
        "cmf://udfs.jar, malformed",
        "cmf://prod/../udfs.jar, malformed",
        "cmf://prod/udfs.jar?version=0, malformed",
        "cmf://prod/udfs.jar?version=99999999999, malformed"
    })
    void anythingElseIsRefusedWithItsCause(String uri, String cause) {
        assertThatThrownBy(() -> ArtifactUri.parse(uri, "prod"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause);
    }

    @Test
    void anyTextIsRefusedOrMeansTheSameWhenPrinted() {
        List<String> pieces = List.of("a.jar", "/", "?version=", "1", "0", "latest", "#", " ", "é", "?");
        var random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining("", "cmf://prod/", ""));
            try {
                ArtifactUri uri = ArtifactUri.parse(text, "prod");
                assertThat(ArtifactUri.parse(uri.toString(), "prod")).isEqualTo(uri);
            } catch (Refusal refusal) {
                assertThat(refusal).hasMessageContaining(text);
            }
        }
    }
}
