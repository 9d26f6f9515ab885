package dev.weir.bootstrap;

import dev.weir.bootstrap.ClusterUnderLoad.Node;
import dev.weir.testkit.Prerequisite;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@RealFaults
class ClusterFaultTest {
    private static final String TAKES = "this node takes over settling";
    private static final String LOSES = "another node has taken over settling";

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void theOthersCarryOnWhileOneNodeIsKilledAndAnotherIsFrozenPastItsLease(StoreKind kind, @TempDir Path data)
            throws Exception {
        Prerequisite.program("kill", "the frozen node", "procps");
        try (var cluster = new ClusterUnderLoad(data, kind.newDatabase())) {
            for (int round = 0; round < Load.ROUNDS; round++) {
                cluster.load.awaitFlow();
                Node frozen = holder(cluster);
                Node other = cluster.settlers.get(1 - cluster.settlers.indexOf(frozen));
                long losses = frozen.timesLogged(LOSES);
                long takeovers = other.timesLogged(TAKES);

                frozen.signal("STOP");
                cluster.receivers.get(round % 2).killAndRestart();
                cluster.load.awaitThat("the other settler takes over", () -> other.timesLogged(TAKES) > takeovers);
                cluster.load.awaitFlow();
                frozen.signal("CONT");
                cluster.load.awaitThat("the thawed settler stands down", () -> frozen.timesLogged(LOSES) > losses);
            }
            holder(cluster).killAndRestart();
            cluster.assertNoneLostNoneTwiceNoneSkipped("killed and frozen nodes on " + kind);
        }
    }

    private static Node holder(ClusterUnderLoad cluster) {
        Node second = cluster.settlers.get(1);
        return second.timesLogged(TAKES) > second.timesLogged(LOSES) ? second : cluster.settlers.get(0);
    }
}
