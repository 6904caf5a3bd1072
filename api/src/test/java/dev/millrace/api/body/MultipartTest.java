package dev.millrace.api.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.schemas.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MultipartTest {
    private static final String TYPE = "multipart/form-data; boundary=edge";

    @Test
    void partsComeInOrderWithTheirNamesAndTypes() throws IOException {
        String body = """
                --edge
                Content-Disposition: form-data; name="file"; filename="a.jar"

                skipped
                --edge
                content-disposition: form-data; name=artifact
                Content-Type: text/yaml

                a: 1
                --edge--""".replace("\n", "\r\n");
        Multipart parts = open(body, 1024);

        assertThat(parts.next().orElseThrow().name()).isEqualTo("file");
        Multipart.Part second = parts.next().orElseThrow();
        assertThat(List.of(second.name(), second.contentType())).containsExactly("artifact", "text/yaml");
        assertThat(second.content()).hasContent("a: 1");
        assertThat(parts.next()).isEmpty();
    }

    @Test
    void contentThatResemblesTheBoundaryArrivesIntactWhereverTheBufferEnds() throws IOException {
        Random random = new Random(1);
        List<String> pieces = List.of("\r", "\n", "\r\n", "-", "\r\n--", "\n--edg", "\r\n--ed", "x", "ÿ");
        for (int round = 0; round < 20_000; round++) {
            List<String> contents = new ArrayList<>();
            for (int part = 0; part < 2; part++) {
                StringBuilder content = new StringBuilder();
                random.ints(random.nextInt(12), 0, pieces.size()).forEach(index -> content.append(pieces.get(index)));
                contents.add(content.toString());
            }
            int bufferBytes = 1 + random.nextInt(120);

            assertThat(contentsOf(body(contents), bufferBytes))
                    .as("round %d", round)
                    .isEqualTo(contents);
        }
    }

    @Test
    void aBodyCutShortAnywhereIsRefused() {
        String body = body(List.of("one", "two")).stripTrailing();
        for (int length = 0; length < body.length(); length++) {
            String cut = body.substring(0, length);
            assertThatThrownBy(() -> contentsOf(cut, 16)).as(cut).isInstanceOf(Refusal.class);
        }
    }

    private static String body(List<String> contents) {
        StringBuilder body = new StringBuilder();
        contents.forEach(
                content -> body.append("--edge\r\nContent-Disposition: form-data; name=p\r\n\r\n" + content + "\r\n"));
        return body + "--edge--\r\n";
    }

    private static List<String> contentsOf(String body, int bufferBytes) throws IOException {
        Multipart parts = open(body, bufferBytes);
        List<String> contents = new ArrayList<>();
        for (var part = parts.next(); part.isPresent(); part = parts.next()) {
            contents.add(new String(part.get().content().readAllBytes(), ISO_8859_1));
        }
        return contents;
    }

    private static Multipart open(String body, int bufferBytes) {
        return new Multipart(new ByteArrayInputStream(body.getBytes(ISO_8859_1)), TYPE, bufferBytes);
    }
}
