package dev.millrace.artifacts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
    @ParameterizedTest
    @CsvSource({
        "com.example.ToUpperCase, to_upper_case",
        "com.example.Text$ParseURLHost, parse_url_host",
        "org.example.Functions$ST_GeomFromWKT, st_geom_from_wkt",
        "Sha256Hex, sha256_hex",
        "com.example.Split, split_udf",
        "com.example.GrößeÄndern, größe_ändern"
    })
    void aClassNameBecomesSnakeCase(String className, String functionName) {
        assertThat(FunctionNames.snakeCase(className)).isEqualTo(functionName);
    }
}
