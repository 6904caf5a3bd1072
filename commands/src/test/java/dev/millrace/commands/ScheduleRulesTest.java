package dev.millrace.commands;

import static dev.millrace.commands.Actions.ended;
import static dev.millrace.commands.Actions.running;
import static dev.millrace.commands.Actions.stopped;
import static dev.millrace.commands.Actions.submit;
import static dev.millrace.commands.Actions.update;
import static dev.millrace.commands.Actions.upgradeChecked;
import static dev.millrace.commands.Given.PROD;
import static dev.millrace.commands.Given.START;
import static dev.millrace.schemas.command.ErrorCode.STALE;
import static dev.millrace.schemas.statement.Execution.INSERT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.commands.schedule.InsertSchedule;
import dev.millrace.projections.statement.Lifecycle;
import dev.millrace.schemas.Binary;
import dev.millrace.schemas.catalog.EnvironmentSpec;
import dev.millrace.schemas.command.AdmittedCommand;
import dev.millrace.schemas.command.ExpireSavepoints;
import dev.millrace.schemas.command.FireSchedule;
import dev.millrace.schemas.command.ReportSavepoint;
import dev.millrace.schemas.request.DeleteSavepoint;
import dev.millrace.schemas.request.DeleteStatement;
import dev.millrace.schemas.request.Labelling;
import dev.millrace.schemas.request.PutEnvironment;
import dev.millrace.schemas.request.TakeSavepoint;
import dev.millrace.schemas.request.UpgradeStatement;
import dev.millrace.schemas.schedule.BlackoutWindow;
import dev.millrace.schemas.schedule.SavepointRetention;
import dev.millrace.schemas.schedule.SavepointSchedule;
import dev.millrace.schemas.statement.Execution;
import dev.millrace.schemas.statement.RunOrder;
import dev.millrace.schemas.statement.RunOutcome;
import dev.millrace.schemas.statement.RunReason;
import dev.millrace.schemas.statement.Savepoint;
import dev.millrace.schemas.statement.SavepointFormat;
import dev.millrace.schemas.statement.SavepointState;
import dev.millrace.schemas.statement.StartFromSavepoint;
import dev.millrace.schemas.statement.StatementSpec;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleRulesTest {
    private final Given given = Given.given(
            submit("job", StatementSpec.newBuilder().setSavepointSchedule(hourly().build())),
            running("job", INSERT, true));

    @Test
    void aTimeFiresOnceHoweverManyAskAndWhateverTheirClocksSay() {
        fireAt("00:59:59").thenRefused(STALE);
        fireAt("01:00:01").thenEvents("SavepointChanged");
        finishSavepoint();

        fireAt("01:00:00").thenRefused(STALE);
        fireAt("01:02:00").thenRefused(STALE);
        given.and(new DeleteSavepoint("job", "scheduled~20300101-010001", true));
        fireAt("01:03:00").thenRefused(STALE);
        fireAt("02:00:01").thenEvents("SavepointChanged");
    }

    @Test
    void aTimeSurvivesARestartButNotAnOutage() {
        fireAt("01:03:50").thenEvents("SavepointChanged");
        finishSavepoint();

        fireAt("02:04:10").thenRefused(STALE);
    }

    @Test
    void catchingUpTakesOneSavepointForAllTimesMissed() {
        reschedule(hourly().setCatchUpOnRestart(true));

        fireAt("07:30:00").thenEvents("SavepointChanged");
        finishSavepoint();

        fireAt("07:31:00").thenRefused(STALE);
    }

    @Test
    void nothingFiresWhileItIsPausedStoppedOrSaving() {
        reschedule(hourly().setPaused(true));
        fireAt("01:00:01").thenRefused(STALE);

        reschedule(hourly())
                .and(TakeSavepoint.newBuilder()
                        .setStatement("job")
                        .setName("mine")
                        .build());
        fireAt("02:00:01").thenRefused(STALE);
        finishSavepoint();
        fireAt("02:01:00").thenEvents("SavepointChanged");
        finishSavepoint();

        given.and(stopped("job", true));
        fireAt("03:00:01").thenRefused(STALE);
    }

    @Test
    void aTimeInABlackoutIsNotMadeUpFor() {
        var window = new BlackoutWindow("0 30 1 * * *", 120, "Europe/Berlin");
        reschedule(hourly().setCatchUpOnRestart(true).setBlackoutWindows(List.of(window)));

        assertThat(schedule().nextAfter(time("00:20:00")).orElseThrow()).isBetween(time("03:00:00"), time("03:00:01"));
        fireAt("01:00:01").thenRefused(STALE);
        fireAt("02:45:00").thenRefused(STALE);
        fireAt("03:00:01").thenEvents("SavepointChanged");
    }

    @Test
    void theEnvironmentWinsFieldByField() {
        reschedule(hourly().setTimezone("Asia/Tokyo")
                .setRetention(SavepointRetention.newBuilder()
                        .setKeepLast(1)
                        .setKeepDaily(7)
                        .build()));
        var defaults = SavepointSchedule.newBuilder()
                .setCronExpression("0 0 12 * * *")
                .setFormatType(SavepointFormat.NATIVE)
                .setRetention(keepLast(5));

        given.and(new PutEnvironment(
                EnvironmentSpec.newBuilder()
                        .setSavepointSchedule(defaults.build())
                        .build(),
                new Labelling()));
        given.and(
                submit("other"),
                running("other", INSERT, true),
                submit("query"),
                running("query", Execution.QUERY, false));

        assertThat(schedule().effective().getRetention())
                .extracting(SavepointRetention::getKeepLast, SavepointRetention::getKeepDaily)
                .containsExactly(5, 7);
        fireAt("01:00:01").thenRefused(STALE);
        fireAt("03:00:01").thenEvents("SavepointChanged");
        assertThat(given.savepoints("job").get(0).getSpec().getFormat()).isEqualTo(SavepointFormat.NATIVE);
        assertThat(InsertSchedule.allIn(given.state.statements(PROD), given.catalog()))
                .map(found -> found.statement().getName())
                .containsExactlyInAnyOrder("job", "other");
    }

    @Test
    void anEmptyScheduleRemovesIt() {
        reschedule(SavepointSchedule.newBuilder());

        assertThat(given.statement("job").getSpec().getSavepointSchedule()).isNull();
        fireAt("01:00:01").thenRefused(STALE);
    }

    @Test
    void aFailureShowsUntilTheNextSuccessAndEndsInBeingOverdue() {
        reschedule(hourly().setFreshnessThresholdHours(2).setRetention(keepLast(5)));
        fireAt("01:00:01");
        given.and(new ReportSavepoint(given.uid("job"), "scheduled~20300101-010001", null, "Disk full."));

        assertThat(given.statement("job").getSavepointTrail().getScheduledFailure())
                .isEqualTo("Disk full.");
        assertThat(schedule().isOverdue(time("01:59:00"))).isFalse();
        assertThat(schedule().isOverdue(time("02:01:00"))).isTrue();

        takeAt(3);
        assertThat(given.statement("job").getSavepointTrail().getScheduledFailure())
                .isNull();
        assertThat(schedule().isOverdue(time("04:00:00"))).isFalse();
        given.when(expiry()).thenEvents("SavepointDeleted");
    }

    @Test
    void rulesThatAreAllOffDeleteNothing() {
        anExpiredSavepoint();

        reschedule(hourly().setRetention(new SavepointRetention(0, null, 0, 0, 0, 0, 0)));

        assertThat(expiry().getNames()).isEmpty();
    }

    @Test
    void retentionTakesOnlyScheduledSavepoints() {
        reschedule(hourly().setRetention(keepLast(2)))
                .and(TakeSavepoint.newBuilder()
                        .setStatement("job")
                        .setName("mine")
                        .build());
        finishSavepoint();
        given.and(ended("job", RunOutcome.SUSPENDED, "stop"), running("job", INSERT, true));
        String oldest = takeAt(1);
        takeAt(2);
        takeAt(3);

        given.and(expiry());

        assertThat(given.statement("job").getBusySavepoints())
                .extracting(Savepoint::getName, Savepoint::getState)
                .containsExactly(Tuple.tuple(oldest, SavepointState.DELETING));
    }

    @ParameterizedTest
    @ValueSource(strings = {"savepointName", "uid", "initialSavepointPath"})
    void oneThatAnotherStatementNamesStaysUntilThatIsDeleted(String field) {
        Savepoint old = anExpiredSavepoint();
        ExpireSavepoints chosenBefore = expiry();
        var start = StartFromSavepoint.newBuilder().build();
        start.put(
                field,
                Map.of(
                                "savepointName",
                                old.getName(),
                                "uid",
                                old.getMetadata().getUid(),
                                "initialSavepointPath",
                                old.getPath())
                        .get(field));

        given.and(submit("fork", StatementSpec.newBuilder().setStartFromSavepoint(start)));
        given.when(chosenBefore).thenNothingChanges();
        given.and(
                running("fork", INSERT, true),
                ended("fork", RunOutcome.LOST, "checkpoint"),
                ended("fork", RunOutcome.FAILED, null));
        assertThat(expiry().getNames()).isEmpty();

        given.and(new DeleteStatement("fork", false));
        assertThat(expiry().getNames()).containsExactly(old.getName());
    }

    @Test
    void oneThatIsNamedFromAnotherEnvironmentStays() {
        var start = StartFromSavepoint.newBuilder()
                .setInitialSavepointPath(anExpiredSavepoint().getPath())
                .build();

        for (Object action : List.of(
                Actions.putEnvironment("flink"),
                submit("fork", StatementSpec.newBuilder().setStartFromSavepoint(start)))) {
            AdmittedCommand command = given.command(action);
            command.setEnvironment("staging");
            given.when(command);
        }

        assertThat(expiry().getNames()).isEmpty();
    }

    @Test
    void oneThatItsOwnNextRunOrARollbackWouldRestoreStays() {
        Savepoint old = anExpiredSavepoint();
        given.and(update("job")
                .setStartFromSavepoint(StartFromSavepoint.newBuilder()
                        .setSavepointName(old.getName())
                        .build())
                .build());
        assertThat(expiry().getNames()).isEmpty();

        given.and(
                ended("job", RunOutcome.SUSPENDED, "stop"),
                new UpgradeStatement("job", false, "OTHER SQL", null),
                upgradeChecked("job", null));
        given.and(ended("job", RunOutcome.LOST, null), running("job", INSERT, false));
        assertThat(expiry().getNames()).isEmpty();

        given.and(ended("job", RunOutcome.FAILED, null));
        assertThat(Lifecycle.currentRun(given.statement("job")).getOrder())
                .extracting(RunOrder::getReason, RunOrder::getRestoreFrom)
                .containsExactly(RunReason.ROLLED_BACK, old.getPath());
        assertThat(expiry().getNames()).isEmpty();
    }

    @Test
    void aChoiceIsStaleOnceANewerSavepointHasGoneOrTheRetentionHasGrown() {
        anExpiredSavepoint();
        ExpireSavepoints chosen = expiry();
        var defaults = SavepointSchedule.newBuilder().setRetention(keepLast(9)).build();
        given.and(new PutEnvironment(
                EnvironmentSpec.newBuilder().setSavepointSchedule(defaults).build(), new Labelling()));
        given.when(chosen).thenRefused(STALE);

        given.and(
                Actions.putEnvironment("flink"),
                new DeleteSavepoint("job", given.savepoints("job").get(1).getName(), true));
        given.when(chosen).thenRefused(STALE);
    }

    private Savepoint anExpiredSavepoint() {
        reschedule(hourly().setRetention(keepLast(1)));
        String old = takeAt(1);
        takeAt(2);
        assertThat(expiry().getNames()).containsExactly(old);
        return given.savepoints("job").get(0);
    }

    private ExpireSavepoints expiry() {
        InsertSchedule schedule = schedule();
        List<String> names = schedule.expired(given.state, time("23:00:00"))
                .map(Savepoint::getName)
                .toList();
        return new ExpireSavepoints(
                given.uid("job"), names, schedule.statement().getEventCount(), schedule.effective());
    }

    private InsertSchedule schedule() {
        return InsertSchedule.of(given.statement("job"), given.catalog()).orElseThrow();
    }

    private Given reschedule(SavepointSchedule.Builder schedule) {
        return given.and(update("job").setSavepointSchedule(schedule.build()).build());
    }

    private String takeAt(int hour) {
        fireAt("0%d:00:01".formatted(hour)).thenEvents("SavepointChanged");
        return finishSavepoint();
    }

    private String finishSavepoint() {
        String name = given.statement("job").getBusySavepoints().get(0).getName();
        given.and(new ReportSavepoint(given.uid("job"), name, "/state/" + name, null));
        return name;
    }

    private Given.Then fireAt(String time) {
        return given.at(time(time)).when(new FireSchedule(given.uid("job")));
    }

    private static Instant time(String ofDay) {
        return START.plusSeconds(LocalTime.parse(ofDay).toSecondOfDay());
    }

    private static SavepointRetention keepLast(int count) {
        return SavepointRetention.newBuilder().setKeepLast(count).build();
    }

    private static SavepointSchedule.Builder hourly() {
        Binary.trustGeneratedRecords();
        return SavepointSchedule.newBuilder().setCronExpression("0 0 * * * *").setJitterSeconds(1);
    }
}
