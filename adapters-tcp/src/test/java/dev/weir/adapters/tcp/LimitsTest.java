package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.data;
import static dev.weir.adapters.tcp.Frames.hello;
import static dev.weir.adapters.tcp.Frames.hex;
import static dev.weir.adapters.tcp.Frames.numbered;
import static dev.weir.adapters.tcp.Frames.record;
import static dev.weir.adapters.tcp.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.adapters.tcp.teltonika.TeltonikaCodec;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LimitsTest {
    private static final int KIB = 1024;
    private static final int CROWD = 40;
    private static final byte[] LARGE = data(1, record(1, 1, new byte[60_000]));

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aConnectionOverTheLimitIsToldToComeBackAndGetsInOnceAnotherLeaves() throws IOException {
        Peer first = rig.start(server -> server.maxConnections(2)).device("first");
        Peer second = rig.device("second");

        assertThat(rig.connect().answersUntilClosed())
                .singleElement()
                .asString()
                .matches("BUSY 0 \\d{4,5}");
        assertThat(rig.connect(TeltonikaCodec.NAME).readToEnd()).isEmpty();
        assertThat(second.send(numbered(1)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.server.stats().turnedAway()).isEqualTo(2);

        first.close();
        eventually().until(() -> rig.server.stats().connections() == 1);
        assertThat(rig.device("third").send(numbered(1)).answer()).isEqualTo("ACK 1 0");
    }

    @Test
    void aConnectionThatDoesNotLogInIsClosedEvenIfItPings() throws IOException {
        Peer silent = rig.start().connect();
        Peer pinging = rig.connect();
        Peer device = rig.device("meter");

        rig.clock.advance(Duration.ofSeconds(29));
        assertThat(pinging.send(Frames.PING).answer()).isEqualTo("PONG");
        rig.clock.advance(Duration.ofSeconds(1));

        assertThat(silent.readToEnd()).isEmpty();
        assertThat(pinging.readToEnd()).isEmpty();
        assertThat(device.send(numbered(1)).answer()).isEqualTo("ACK 1 0");
        assertThat(rig.server.stats().timeouts()).isEqualTo(2);
    }

    @Test
    void aSilentDeviceIsClosedWhileOneThatPingsOrWaitsForItsCommitStays() throws IOException {
        Peer silent = rig.start().device("silent");
        Peer pinging = rig.device("pinging");
        Peer waiting = rig.device("waiting");

        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            waiting.send(numbered(1));
            commit.awaitCall();
            rig.clock.advance(Duration.ofMinutes(9));
            assertThat(pinging.send(Frames.PING).answer()).isEqualTo("PONG");
            rig.clock.advance(Duration.ofMinutes(1));
            assertThat(silent.readToEnd()).isEmpty();
        }

        assertThat(waiting.answer()).isEqualTo("ACK 1 0");
        assertThat(pinging.send(Frames.PING).answer()).isEqualTo("PONG");
    }

    @Test
    void aFrameThatNeverEndsTimesOutEvenIfBytesTrickleInAndItsMemoryReturns() throws IOException {
        Peer device = rig.start().device("meter").send(Arrays.copyOf(LARGE, 50_000));
        eventually().until(() -> rig.server.stats().bufferedBytes() >= 50_000);
        rig.catchUp();

        rig.clock.advance(Duration.ofSeconds(59));
        device.send(new byte[1]);
        rig.catchUp();
        rig.clock.advance(Duration.ofSeconds(1));

        assertThat(device.answersUntilClosed()).containsExactly("ERROR 1 the frame did not end within 60000 ms");
        assertThat(rig.server.stats().bufferedBytes()).isZero();
        rig.clock.advance(Duration.ofSeconds(1));
        eventually().until(() -> rig.server.stats().connections() == 0);
    }

    @Test
    void aHeaderThatClaimsALargeFrameTakesNoMemoryForIt() throws IOException {
        rig.start().device("meter").send(hex("57 02 00400000"));

        rig.catchUp();

        assertThat(rig.server.stats().bufferedBytes()).isEqualTo(6);
    }

    /** Has a crowd send nine times what the server may hold, in frames that lack their last byte. */
    private List<Peer> crowdWithUnfinishedFrames() throws IOException {
        rig.start(server -> server.maxFrameBytes(64 * KIB).maxBufferedBytes(256 * KIB));
        var crowd = new ArrayList<Peer>();
        while (crowd.size() < CROWD) {
            crowd.add(rig.device("meter-" + crowd.size()).send(Arrays.copyOf(LARGE, LARGE.length - 1)));
        }
        rig.catchUp();
        assertThat(rig.server.stats().bufferedBytes()).isBetween(128L * KIB, (256L + 4 * CROWD) * KIB);
        return crowd;
    }

    @Test
    void pastTheLimitOnUnfinishedFramesSmallOnesPassAndLargeOnesTakeTurns() throws IOException {
        List<Peer> crowd = crowdWithUnfinishedFrames();

        assertThat(rig.device("small").send(numbered(1, 200)).answers(200)).isEqualTo(Peer.acks(1, 200));
        for (Peer device : crowd) {
            device.send(new byte[] {LARGE[LARGE.length - 1]});
        }

        for (Peer device : crowd) {
            assertThat(device.answer()).isEqualTo("ACK 1 0");
        }
        assertThat(rig.server.stats().bufferedBytes()).isZero();
        assertThat(rig.stored()).hasSize(200 + CROWD);
    }

    @Test
    void memoryReturnsWhenACrowdWithUnfinishedFramesVanishes() throws IOException {
        for (Peer device : crowdWithUnfinishedFrames()) {
            device.close();
        }

        eventually().until(() -> rig.server.stats().connections() == 0);
        eventually().until(() -> rig.server.stats().bufferedBytes() == 0);
        assertThat(rig.stored()).isEmpty();
    }

    @Test
    void memoryReturnsWhenACrowdWithUnfinishedFramesFallsSilent() throws IOException {
        crowdWithUnfinishedFrames();

        eventually().until(() -> {
            rig.clock.advance(Duration.ofMinutes(1));
            return rig.server.stats().connections() == 0;
        });

        eventually().until(() -> rig.server.stats().bufferedBytes() == 0);
        assertThat(rig.server.stats().errors() + rig.server.stats().timeouts()).isGreaterThanOrEqualTo(CROWD);
        assertThat(rig.device("meter").send(LARGE).answer()).isEqualTo("ACK 1 0");
    }

    @Test
    void aDeviceThatNeverReadsItsAnswersIsNoLongerReadAndThenClosed() throws IOException {
        ByteBuffer pings = ByteBuffer.wrap(
                Frames.join(Collections.nCopies(10_000, Frames.PING).toArray(byte[][]::new)));
        try (SocketChannel deaf = SocketChannel.open(rig.start().server.address(NativeCodec.NAME))) {
            deaf.write(ByteBuffer.wrap(hello("deaf")));
            deaf.configureBlocking(false);

            // Whole frames stay buffered only while their answers have nowhere to go.
            eventually().until(() -> {
                deaf.write(pings.hasRemaining() ? pings : pings.rewind());
                return pings.hasRemaining() && rig.server.stats().bufferedBytes() > 2L * Frames.PING.length;
            });
            rig.catchUp();

            assertThat(rig.server.stats().bufferedBytes()).isLessThanOrEqualTo(128 * KIB);
            eventually().until(() -> {
                rig.clock.advance(Duration.ofMinutes(10));
                return rig.server.stats().connections() == 0;
            });
            assertThat(rig.server.stats().timeouts()).isOne();
        }
    }

    @Test
    void framesPastTheWindowWaitForAnswers() throws IOException {
        Peer device = rig.start().device("meter");

        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            device.send(numbered(1, 100));
            commit.awaitCall();
            rig.catchUp();
            assertThat(rig.framesPut()).isEqualTo(64);
        }

        assertThat(device.answers(100)).isEqualTo(Peer.acks(1, 100));
    }
}
