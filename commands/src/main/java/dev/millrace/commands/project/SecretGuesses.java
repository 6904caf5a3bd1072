package dev.millrace.commands.project;

import static dev.millrace.schemas.command.ErrorCode.FORBIDDEN;

import dev.millrace.commands.project.ProjectPlan.Change;
import dev.millrace.commands.project.ProjectPlan.InsertStep;
import dev.millrace.commands.project.ProjectPlan.Mistake;
import dev.millrace.commands.project.ProjectPlan.Verdict;
import dev.millrace.commands.sealing.ClearSecrets;
import dev.millrace.schemas.command.Problem;
import dev.millrace.schemas.request.ApplyProject;
import dev.millrace.secrets.Masker;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A plan shows whether a secret that the project states is the stored one. A statement that does so is on record, and so is such a plan. */
public final class SecretGuesses {
    private static final Set<Verdict> DIFFERING = Set.of(Verdict.KEEPS_STATE, Verdict.DROPS_STATE, Verdict.BLOCKED);

    private SecretGuesses() {}

    /** What to record, if a secret may be why the plan has a change or a mistake. No guesser avoids both. */
    public static Optional<Problem> in(ApplyProject project, ProjectPlan plan) {
        boolean differs = !plan.mistakes().isEmpty()
                || plan.objects().stream().anyMatch(step -> step.change() == Change.CHANGE)
                || plan.inserts().stream().anyMatch(step -> DIFFERING.contains(step.verdict()));
        // An error masks a computed guess that is right.
        boolean masks = Stream.concat(
                        plan.mistakes().stream().map(Mistake::message),
                        plan.inserts().stream().map(InsertStep::detail))
                .anyMatch(message -> message.contains(Masker.MASK));
        return masks || (differs && ClearSecrets.fieldIn(project).isPresent())
                ? Optional.of(new Problem(
                        FORBIDDEN,
                        "A plan of project '%s' may have shown whether a secret in it is a stored one. Many such plans mean that someone is guessing. With ${secret:mapping/key} in its place, a plan is not recorded."
                                .formatted(project.getProject().getName())))
                : Optional.empty();
    }
}
