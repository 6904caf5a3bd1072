package dev.millrace.commands;

import static dev.millrace.commands.Given.given;
import static dev.millrace.schemas.command.ErrorCode.FORBIDDEN;
import static dev.millrace.schemas.command.ErrorCode.IN_USE;
import static dev.millrace.schemas.command.ErrorCode.NOT_FOUND;
import static dev.millrace.schemas.command.ErrorCode.TOO_MANY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.commands.statement.StatementRules;
import dev.millrace.schemas.ObjectRefs;
import dev.millrace.schemas.administration.GrantRole;
import dev.millrace.schemas.administration.PurgeArtifact;
import dev.millrace.schemas.administration.RevokeRole;
import dev.millrace.schemas.catalog.Actor;
import dev.millrace.schemas.catalog.Grant;
import dev.millrace.schemas.catalog.GrantedRole;
import dev.millrace.schemas.catalog.Origin;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.command.Command;
import dev.millrace.schemas.request.DeleteArtifact;
import dev.millrace.schemas.request.DeleteStatement;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.StatementSpec;
import org.junit.jupiter.api.Test;

class AdministrationTest {
    private static final GrantRole ADA = new GrantRole(new Grant("ada", GrantedRole.ANALYST));

    @Test
    void aGrantIsAnEventUnlessItChangesNothing() {
        given().when(ADA).thenEvents("RoleGranted");
        given(ADA).when(ADA).thenNothingChanges();
        given(ADA).when(new RevokeRole("ada")).thenEvents("RoleRevoked");
        given().when(new RevokeRole("ada")).thenRefused(NOT_FOUND, "ada");
    }

    @Test
    void anAnalystCannotChangeAStatementThatTookTheNameOfTheirOwn() {
        Given log = given(ADA);
        var query = Actions.submit("q", StatementSpec.newBuilder().setQueriesOnly(true));
        var delete = new DeleteStatement("q", true);
        log.when(byAda(log, query)).thenEvents("StatementSubmitted");
        log.when(byAda(log, Actions.stopped("q", true))).thenEvents("StatementUpdated");

        log.and(delete, query);

        log.when(byAda(log, Actions.stopped("q", true))).thenRefused(FORBIDDEN, "not a query of yours");
        log.when(byAda(log, delete)).thenRefused(FORBIDDEN, "not a query of yours");

        AdmittedCommand promotion = log.command(new GrantRole(new Grant("ada", GrantedRole.ADMIN)));
        promotion.setEnvironment(ObjectRefs.INSTALLATION);
        log.when(promotion).thenEvents("RoleGranted");
        log.when(byAda(log, delete)).thenEvents("PhaseChanged", "StatementDeleted");
    }

    @Test
    void anAnalystWhoseGrantIsRevokedOnTheWayGainsNothingByThat() {
        Given log = given(ADA, Actions.submit("theirs"), new RevokeRole("ada"));

        log.when(byAda(log, new DeleteStatement("theirs", true))).thenRefused(FORBIDDEN, "not a query of yours");
    }

    @Test
    void onlyADeletedVersionIsPurgedAndOnlyOnce() {
        Given log = given(Actions.upload("one"));
        var purge = new PurgeArtifact(Actions.JAR, 1);

        log.when(purge).thenRefused(IN_USE, "not been deleted");
        log.and(new DeleteArtifact(Actions.JAR, null)).when(purge).thenEvents("ArtifactPurged");
        log.when(purge).thenNothingChanges();
        log.when(new PurgeArtifact(Actions.JAR, 2)).thenRefused(NOT_FOUND, "never had");
    }

    @Test
    void pendingStatementsAreLimitedUntilOneStarts() {
        Given log = given();
        for (int i = 0; i < StatementRules.MAX_PENDING; i++) {
            log.and(Actions.submit("s" + i));
        }

        log.when(Actions.submit("late")).thenRefused(TOO_MANY, "5000 pending");
        log.and(Actions.running("s0", Execution.QUERY, false))
                .when(Actions.submit("late"))
                .thenEvents("StatementSubmitted");
    }

    @Test
    void thePublicTopicHasNoPlaceForAdministration() {
        assertThat(Command.getClassSchema().toString())
                .doesNotContain(GrantRole.getClassSchema().getNamespace());
    }

    private static AdmittedCommand byAda(Given log, Object action) {
        AdmittedCommand command = log.command(action);
        command.setActor(new Actor("ada", Origin.HTTP, true));
        return command;
    }
}
