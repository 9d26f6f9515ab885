package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.numbered;
import static dev.weir.adapters.tcp.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.adapters.tcp.teltonika.TeltonikaCodec;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LifecycleTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void stoppingIntakeAnswersTheFramesThatTheCoreHasAndTakesNoMore() throws IOException {
        rig.fixPort();
        Peer idle = rig.start().device("idle");
        Peer device = rig.device("meter");

        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            device.send(numbered(1, 3));
            commit.awaitCall();
            rig.server.stopIntake();
            device.send(numbered(4));

            assertThat(idle.readToEnd()).isEmpty();
            eventually().untilAsserted(() -> assertThatThrownBy(rig::connect).isInstanceOf(ConnectException.class));
        }

        assertThat(device.answersUntilClosed()).isEqualTo(Peer.acks(1, 3));
        assertThat(rig.stored()).hasSize(3);
    }

    @Test
    void closeWaitsForTheCommitUnderWayAndSendsItsAnswer() throws IOException {
        Peer idle =
                rig.start(server -> server.closeTimeout(Duration.ofMinutes(1))).device("idle");
        Peer device = rig.device("meter");
        CompletableFuture<Void> closed;

        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            device.send(numbered(1));
            commit.awaitCall();
            closed = CompletableFuture.runAsync(rig.server::close);
            assertThat(idle.readToEnd()).isEmpty();
            assertThat(closed).isNotDone();
        }

        assertThat(device.answersUntilClosed()).containsExactly("ACK 1 0");
        idle.close();
        device.close();
        assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void closeGivesUpOnAStuckCommitWithoutAcknowledgingIt() throws IOException {
        Peer device =
                rig.start(server -> server.closeTimeout(Duration.ofMillis(10))).device("meter");

        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            device.send(numbered(1));
            commit.awaitCall();
            rig.server.close();

            assertThat(device.readToEnd()).isEmpty();
        }
    }

    @Test
    void aTakenPortGivesOneClearLineAndLeavesNothingRunning() {
        InetSocketAddress taken = rig.start().server.address(NativeCodec.NAME);
        TcpServerBuilder second = TcpServer.builder(rig.weir.reception())
                .listen(new NativeCodec(), Rig.ANY_PORT)
                .listen(new TeltonikaCodec(), taken);

        assertThatThrownBy(second::start)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("cannot listen for teltonika devices on 127.0.0.1:" + taken.getPort() + ": ");

        rig.server.close();
        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().startsWith("weir-tcp")));
    }

    @Test
    void aWrongSettingIsNamed() {
        TcpServerBuilder builder = TcpServer.builder(rig.start().weir.reception());

        assertThatThrownBy(builder::start).hasMessage("the server has no listener");
        assertThatThrownBy(() -> builder.maxConnections(0)).hasMessageStartingWith("maxConnections is 0");
        assertThatThrownBy(() -> builder.idleTimeout(Duration.ZERO)).hasMessageStartingWith("idleTimeout in ms is 0");
        assertThatThrownBy(() -> new NativeCodec(65_536)).hasMessage("window is 65536; it must be from 1 to 65535");
        builder.listen(new NativeCodec(), Rig.ANY_PORT).maxFrameBytes(2048).maxBufferedBytes(4095);
        assertThatThrownBy(builder::start).hasMessage("maxBufferedBytes is 4095; it must be at least 4096");
    }
}
