package dev.millrace.api.catalog;

import static dev.millrace.schemas.command.ErrorCode.UNPROCESSABLE;

import dev.millrace.api.artifact.VersionParameter;
import dev.millrace.api.body.Field;
import dev.millrace.api.http.Exchange;
import dev.millrace.artifacts.FunctionNames;
import dev.millrace.projections.catalog.Catalog;
import dev.millrace.schemas.ArtifactUri;
import dev.millrace.schemas.Refusal;
import dev.millrace.schemas.catalog.ArtifactVersion;
import dev.millrace.schemas.catalog.FunctionSpec;
import dev.millrace.schemas.request.PutFunctions;
import dev.millrace.schemas.request.WriteMode;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/** Reads a request to register the function classes of an artifact. */
final class DiscoveredFunctions {
    private record Choice(String name, String className) {
        static Choice suggested(String className) {
            return new Choice(FunctionNames.snakeCase(className), className);
        }

        static Choice read(Field entry) {
            if (!entry.isObject()) {
                return suggested(entry.text());
            }
            // An entry of the artifact's status.functions can be sent as it is, kind and all.
            entry.allowOnly("className", "name", "kind");
            String className = entry.get("className").text();
            return entry.get("name")
                    .optional(name -> new Choice(name.text(), className))
                    .orElseGet(() -> suggested(className));
        }
    }

    private DiscoveredFunctions() {}

    static PutFunctions request(Exchange exchange, Catalog catalog) throws IOException {
        Field body = exchange.optionalBody();
        body.allowOnly("functions", "database", "pinned", "replace");
        ArtifactVersion version = VersionParameter.resolve(exchange, catalog);
        boolean pinned = body.get("pinned").optional(Field::flag).orElse(true);
        if (!pinned && VersionParameter.orLatest(exchange).isPresent()) {
            throw body.get("pinned").refused("cannot be false with ?version=: an unpinned function runs the latest");
        }
        ArtifactUri uri = new ArtifactUri(
                catalog.environmentName(),
                version.getArtifact(),
                pinned ? OptionalInt.of(version.getVersion()) : OptionalInt.empty());
        String database = Databases.named(exchange, body.get("database"));
        List<FunctionSpec> functions = chosen(body.get("functions"), version).stream()
                .map(choice -> new FunctionSpec(database, choice.name(), choice.className(), List.of(uri.toString())))
                .toList();
        boolean replace = body.get("replace").optional(Field::flag).orElse(false);
        return new PutFunctions(functions, replace ? WriteMode.CREATE_OR_REPLACE : WriteMode.CREATE, List.of());
    }

    private static List<Choice> chosen(Field listed, ArtifactVersion version) {
        if (listed.isPresent()) {
            return listed.elements().stream().map(Choice::read).toList();
        }
        if (version.getContents().getFunctionClasses().isEmpty()) {
            throw new Refusal(
                    UNPROCESSABLE,
                    "No function classes were found in version %d of artifact '%s'. Check that it is the right JAR."
                            .formatted(version.getVersion(), version.getArtifact()));
        }
        return version.getContents().getFunctionClasses().stream()
                .map(found -> Choice.suggested(found.getClassName()))
                .toList();
    }
}
