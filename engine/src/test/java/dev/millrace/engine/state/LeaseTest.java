package dev.millrace.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
    private static final Duration TERM = Duration.ofMinutes(1);

    @TempDir
    Path root;

    private Lease lease;

    @BeforeEach
    void open() {
        lease = new StateFolder("file:" + root, "uid", 1).lease();
    }

    @Test
    void aJobThatNobodyHoldsIsClaimedAtOnceAndWithoutAWrite() throws IOException {
        assertThat(lease.claim(TERM)).isTrue();
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void aClaimWaitsUntilTheHolderHasSeenItAndEndedTheJob() throws IOException {
        assertThat(lease.renew()).isTrue();

        assertThat(lease.claim(TERM)).isFalse();
        assertThat(lease.renew()).isFalse();
        assertThat(lease.claim(TERM)).isFalse();

        lease.end();
        assertThat(lease.claim(TERM)).isTrue();
    }

    @Test
    void aSilentHolderLosesItsLeaseAndTheNextStartsClean() throws IOException {
        lease.renew();
        assertThat(lease.claim(TERM)).isFalse();
        Files.setLastModifiedTime(
                root.resolve("uid/1/lease-renewed"), FileTime.from(Instant.now().minus(TERM.multipliedBy(2))));

        assertThat(lease.claim(TERM)).isTrue();
        assertThat(lease.renew()).isTrue();
    }
}
