package dev.millrace.api.project;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.millrace.api.http.Resources;
import dev.millrace.api.statement.ScheduleJson;
import dev.millrace.client.model.V1InsertVerdict;
import dev.millrace.client.model.V1ObjectChange;
import dev.millrace.client.model.V1PlannedInsert;
import dev.millrace.client.model.V1PlannedObject;
import dev.millrace.client.model.V1Project;
import dev.millrace.client.model.V1ProjectFile;
import dev.millrace.client.model.V1ProjectMistake;
import dev.millrace.client.model.V1ProjectPlan;
import dev.millrace.commands.project.Place;
import dev.millrace.commands.project.ProjectPlan;
import dev.millrace.schemas.catalog.ProjectVersion;
import dev.millrace.schemas.request.ApplyProject;
import dev.millrace.schemas.request.ProjectFile;
import dev.millrace.schemas.request.ProjectJar;

/** A project and its plan, as they travel over HTTP. */
final class ProjectJson {
    private ProjectJson() {}

    static ApplyProject request(V1Project json) {
        return new ApplyProject(
                new ProjectVersion(json.name(), json.commit().orElse(null)),
                json.files().stream().map(ProjectJson::file).toList(),
                json.jars().stream()
                        .map(jar -> new ProjectJar(jar.name(), Resources.digestOf(jar.checksum())))
                        .toList(),
                json.prune(),
                json.allowNonRestoredState(),
                json.startInserts());
    }

    static V1ProjectPlan render(ProjectPlan plan) {
        return new V1ProjectPlan()
                .revision(plan.actions().getRevision())
                .changes(plan.changes())
                .missingJars(plan.missingJars())
                .mistakes(Lists.transform(plan.mistakes(), ProjectJson::mistake))
                .objects(Lists.transform(plan.objects(), ProjectJson::object))
                .inserts(Lists.transform(
                        plan.inserts(),
                        insert -> new V1PlannedInsert()
                                .name(insert.name())
                                .file(insert.file())
                                .verdict(V1InsertVerdict.of(insert.verdict()))
                                .detail(insert.detail())));
    }

    private static ProjectFile file(V1ProjectFile json) {
        json.withoutUnknownFields();
        return new ProjectFile(
                json.path(),
                json.text(),
                json.computePoolName().orElse(null),
                json.parallelism().orElse(null),
                json.has(V1ProjectFile.PROPERTIES) ? json.properties() : null,
                json.has(V1ProjectFile.FLINK_CONFIGURATION) ? json.flinkConfiguration() : null,
                ScheduleJson.read(json.savepointSchedule()));
    }

    private static V1ProjectMistake mistake(ProjectPlan.Mistake mistake) {
        Place place = mistake.place();
        V1ProjectMistake json =
                new V1ProjectMistake().file(Strings.emptyToNull(place.file())).message(mistake.message());
        return place.line() == 0 ? json : json.line(place.line()).column(place.column());
    }

    private static V1PlannedObject object(ProjectPlan.ObjectStep step) {
        V1PlannedObject json = new V1PlannedObject()
                .object(Resources.reference(step.object()))
                .change(V1ObjectChange.of(step.change()))
                .before(step.before())
                .after(step.after());
        Place place = step.place();
        return place == null ? json : json.file(place.file()).line(place.line());
    }
}
