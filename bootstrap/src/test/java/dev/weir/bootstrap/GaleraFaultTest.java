package dev.weir.bootstrap;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code .ci/galera} runs it. */
@Tag("galera")
@Timeout(value = 1, unit = TimeUnit.DAYS)
class GaleraFaultTest {

    @Test
    void killingTheDatabaseNodeBeingWrittenToLosesDoublesAndSkipsNothing(@TempDir Path data) throws Exception {
        try (var galera = new Galera();
                var cluster = new ClusterUnderLoad(data, galera.newDatabase())) {
            for (int round = 0; round < Load.ROUNDS; round++) {
                cluster.load.awaitFlow();
                int busiest = galera.busiestNode();
                galera.kill(busiest);
                cluster.load.awaitFlow();
                galera.rejoin(busiest);
            }
            cluster.assertNoneLostNoneTwiceNoneSkipped("kill -9 of the Galera node being written to");
        }
    }
}
