package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bootstrap.server.Server;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateTest {
    @TempDir
    Path data;

    @Test
    void itFindsTheServerByItsFolderAndAuditsTheFeed() throws Exception {
        try (Server server = Servers.start(data);
                JavaProcess fleet =
                        simulate(server.devicePorts().get(0).address().getPort(), "--audit")) {
            assertThat(fleet.awaitExit()).as(fleet.output()).isZero();
            assertThat(fleet.output()).contains("OK: none lost");
            assertThat(Api.of(server).count("stored")).isGreaterThanOrEqualTo(100);
        }
    }

    @Test
    void itFailsWhenTheFeedLacksAcknowledgedReadings(@TempDir Path otherData) throws Exception {
        try (Server audited = Servers.start(data);
                Server other = Servers.start(otherData);
                JavaProcess fleet =
                        simulate(other.devicePorts().get(0).address().getPort(), "--audit")) {
            assertThat(fleet.awaitExit()).as(fleet.output()).isEqualTo(1);
            assertThat(fleet.output()).contains("FAILED").containsPattern("[1-9]\\d* lost, 0 twice");
            assertThat(Api.of(audited).count("stored")).isZero();
        }
    }

    @Test
    void itFailsWhenNoServerListens() throws Exception {
        try (JavaProcess fleet = simulate(Ports.free())) {
            assertThat(fleet.awaitExit()).isEqualTo(1);
            assertThat(fleet.output()).contains("readings were not acknowledged", "refused");
        }
    }

    private JavaProcess simulate(int port, String... more) {
        var flags = new ArrayList<>(List.of("--target", "127.0.0.1:" + port, "--data", data.toString()));
        flags.addAll(List.of("--devices", "20", "--backlog", "5", "--seconds", "1"));
        flags.addAll(List.of(more));
        return JavaProcess.start(WeirProcess.command("simulate", flags));
    }
}
