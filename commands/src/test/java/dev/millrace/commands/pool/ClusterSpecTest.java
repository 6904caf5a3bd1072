package dev.millrace.commands.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.millrace.schemas.Refusal;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterSpecTest {
    private static ClusterSpec parse(String json) {
        return ClusterSpec.parse(json.replace('`', '"'));
    }

    @Test
    void kubernetesFieldsAreLeftAlone() {
        assertThat(parse("{`image`: `flink`, `podTemplate`: {`spec`: []}, `taskManager`: null}"))
                .isEqualTo(new ClusterSpec(Optional.empty(), Map.of(), 1L << 30, Optional.empty()));
    }

    @ParameterizedTest
    @CsvSource({"512m,512", "2Gi,2048", "1.5 GB,1536", "268435456,256"})
    void memoryIsSpeltAsInFlinkOrKubernetes(String size, long megabytes) {
        assertThat(parse("{`taskManager`: {`resource`: {`memory`: `" + size + "`}}}")
                        .memoryBytes())
                .isEqualTo(megabytes << 20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {`flinkConfiguration`: {`rest.address`: `flink`}}                    | http://flink:8081
            {`flinkConfiguration`: {`rest.address`: `flink`, `rest.port`: 9}}    | http://flink:9
            {`restAddress`: `https://example.com/flink/`}                        | https://example.com:443/flink
            """)
    void aSessionClusterIsNamedByHostOrUrl(String json, URI address) {
        assertThat(parse(json).restAddress()).contains(address);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                                   | must be an object
            {`flinkConfiguration`: `a`}                                          | flinkConfiguration must
            {`flinkConfiguration`: {`rest`: {`port`: 1}}}                        | ['rest'] must be a string
            {`flinkConfiguration`: {`env.java.opts.all`: `-Da`}}                 | env.java.opts.all
            {`flinkConfiguration`: {`pipeline.classpaths`: `file:/a.jar`}}       | pipeline.classpaths
            {`flinkConfiguration`: {`execution.checkpointing.dir`: `state`}}     | must be a URI
            {`flinkConfiguration`: {`rest.address`: `flink`, `rest.port`: `x`}}  | rest.port
            {`restAddress`: `flink:8081`}                                        | restAddress
            {`restAddress`: `http://me:word@flink`}                              | no credentials
            {`taskManager`: {`resource`: {`memory`: `lots`}}}                    | resource.memory
            {`taskManager`: {`resource`: {`memory`: `64m`}}}                     | at least 256m
            {`taskManager`: {`resource`: {`cpu`: 0}}}                            | resource.cpu
            """)
    void aBadFieldIsNamed(String json, String mentioning) {
        assertThatExceptionOfType(Refusal.class).isThrownBy(() -> parse(json)).withMessageContaining(mentioning);
    }
}
