package dev.millrace.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    @TempDir
    Path folder;

    @Test
    void beforeTheFirstStartAllIsWellAndNothingIsMade() {
        Doctor doctor = Doctor.run("--data-dir=" + folder.resolve("data"));

        assertThat(doctor.exitCode()).as(doctor::toString).isZero();
        assertThat(doctor.lines()).anyMatch(line -> line.startsWith("skip Kafka"));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void oneFailureDoesNotHideTheNext() throws IOException {
        Path junk = Files.writeString(folder.resolve("junk"), "no key, and no folder");

        Doctor doctor = Doctor.run(
                "--data-dir=" + folder,
                "--min-free-mb=" + Integer.MAX_VALUE,
                "--blob-store=" + junk,
                "--job-state-dir=s3://state",
                "--secret-key-file=" + junk);

        assertThat(doctor.exitCode()).isEqualTo(1);
        assertThat(doctor.lines())
                .filteredOn(line -> line.startsWith("FAIL"))
                .satisfiesExactly(
                        disk -> assertThat(disk).contains("nearly full"),
                        blobs -> assertThat(blobs).contains("Check --blob-store"),
                        state -> assertThat(state).contains("--flink.plugins-dir"),
                        key -> assertThat(key).contains("key file " + junk));
    }
}
