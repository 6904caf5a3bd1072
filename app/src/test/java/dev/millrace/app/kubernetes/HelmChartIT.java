package dev.millrace.app.kubernetes;

import static dev.millrace.app.kubernetes.HelmChart.only;
import static dev.millrace.app.kubernetes.HelmChart.yamlIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.ObjectArrays;
import dev.millrace.app.harness.Env;
import dev.millrace.pools.kubernetes.KubernetesApi;
import dev.millrace.pools.kubernetes.KubernetesLogin;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs with {@code -Dhelm=PROGRAM}. With {@code -Dkubernetes.admin} too, a real API server judges what is rendered. */
@EnabledIfSystemProperty(named = "helm", matches = ".+")
class HelmChartIT {

    private static final String NAMESPACE = "millrace";
    private static final String[] EVERYTHING = {
        "secrets.tls=tls",
        "secrets.variables=passwords",
        "image.pullSecrets={pull}",
        "storage.className=fast",
        "settings.slots=8"
    };

    @TempDir
    Path folder;

    @Test
    void theGuidesValuesGiveTwoInstancesWithNoMoreRightsThanPoolsNeed() throws Exception {
        List<JsonNode> chart = render();

        assertThat(only("StatefulSet", chart).at("/spec/replicas").asInt()).isEqualTo(2);
        assertThat(only("Role", chart).path("rules"))
                .isEqualTo(new YAMLMapper()
                        .readTree(yamlIn("kubernetes.md", "kind: Role"))
                        .path("rules"));
        assertThat(only("ServiceMonitor", chart)
                        .at("/spec/endpoints/0/authorization/credentials/name")
                        .asText())
                .isEqualTo("millrace-scrape");
    }

    @Test
    void withNoFlinkNamespaceThePodsHaveNoLogin() throws Exception {
        List<JsonNode> chart = render("flinkNamespaces=null");

        assertThat(chart).map(resource -> resource.path("kind").asText()).doesNotContain("Role", "RoleBinding");
        assertThat(only("ServiceAccount", chart)
                        .path("automountServiceAccountToken")
                        .asBoolean(true))
                .isFalse();
    }

    @Test
    void valuesThatWouldLoseDataOrAreMisspeltAreRefused() {
        assertThatThrownBy(() -> render("jobStateDir=/var/lib/millrace/state")).hasMessageContaining("would not share");
        assertThatThrownBy(() -> render("sharedClaim=")).hasMessageContaining("would not share");
        assertThatThrownBy(() -> render("replica=3")).hasMessageContaining("replica");
    }

    @Test
    @EnabledIfSystemProperty(named = "kubernetes.admin", matches = ".+")
    void aRealApiServerTakesItUnderTheRestrictedPodStandard() throws Exception {
        KubernetesLogin login = KubernetesLogin.fromKubeconfig(Path.of(System.getProperty("kubernetes.admin")));
        assertThat(URI.create(login.server()).getHost()).isEqualTo("127.0.0.1");
        String namespace = Env.uniqueName("chart");
        try (var api = new KubernetesApi(login)) {
            Map<String, String> restricted = Map.of("pod-security.kubernetes.io/enforce", "restricted");
            api.send("POST", "/api/v1/namespaces", Map.of("metadata", Map.of("name", namespace, "labels", restricted)));
            List<JsonNode> chart = HelmChart.render(
                    folder,
                    namespace,
                    ObjectArrays.concat(
                            EVERYTHING, "flinkNamespaces={%s},serviceMonitor.enabled=false".formatted(namespace)));
            for (JsonNode resource : chart) {
                assertThat(create(api, namespace, resource).at("/metadata/uid").asText())
                        .isNotEmpty();
            }

            // No controller runs, so the test makes the pod that the StatefulSet asks for.
            ObjectNode pod = only("StatefulSet", chart).at("/spec/template").deepCopy();
            pod.put("apiVersion", "v1")
                    .put("kind", "Pod")
                    .withObject("/metadata")
                    .put("name", "millrace-0");
            pod.withArray("/spec/volumes")
                    .addObject()
                    .put("name", "data")
                    .putObject("persistentVolumeClaim")
                    .put("claimName", "data");
            assertThat(create(api, namespace, pod).at("/status/phase").asText()).isEqualTo("Pending");
        }
    }

    private static JsonNode create(KubernetesApi api, String namespace, JsonNode resource) {
        String version = resource.path("apiVersion").asText();
        String path = "/%s/%s/namespaces/%s/%ss?fieldValidation=Strict"
                .formatted(
                        version.contains("/") ? "apis" : "api",
                        version,
                        namespace,
                        resource.path("kind").asText().toLowerCase(Locale.ROOT));
        return api.send("POST", path, resource);
    }

    private List<JsonNode> render(String... changes) throws Exception {
        return HelmChart.render(folder, NAMESPACE, changes);
    }
}
