package dev.weir.adapters.zmq;

import static dev.weir.adapters.zmq.Wire.command;
import static dev.weir.adapters.zmq.Wire.frame;
import static dev.weir.adapters.zmq.Wire.greeting;
import static dev.weir.adapters.zmq.Wire.hex;
import static dev.weir.adapters.zmq.Wire.message;
import static dev.weir.adapters.zmq.Wire.name;
import static dev.weir.adapters.zmq.Wire.opening;
import static dev.weir.adapters.zmq.Wire.socketType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransportTest {
    @RegisterExtension
    final Rig rig = new Rig();

    static Stream<Arguments> faults() {
        String push = opening("PUSH");
        String dealer = opening("DEALER");
        String ready = message("", "MDPW01", "\1", "echo");
        return Stream.of(
                argumentSet("junk", Endpoint.PUBLISH, "GET / HTTP/1.1\r\n\r\n"),
                argumentSet("ZMTP 2", Endpoint.PUBLISH, hex("ff 0000000000000001 7f 01 01")),
                argumentSet("CURVE", Endpoint.PUBLISH, greeting(1, "CURVE")),
                argumentSet("no handshake", Endpoint.PUBLISH, greeting(1, "NULL") + message("a")),
                argumentSet("a cut property", Endpoint.PUBLISH, greeting(1, "NULL") + command("READY", "\1a\0\0\0\7")),
                argumentSet("a negative length", Endpoint.PUBLISH, push + hex("02 ffffffffffffffff")),
                argumentSet("a huge length", Endpoint.PUBLISH, push + hex("02 7fffffffffffffff")),
                argumentSet("a byte too many", Endpoint.PUBLISH, push + hex("02 00000000000ffff8")),
                argumentSet("reserved flags", Endpoint.PUBLISH, push + hex("80 00")),
                argumentSet("a command with more", Endpoint.PUBLISH, push + hex("05 00")),
                argumentSet(
                        "endless parts", Endpoint.PUBLISH, push + frame(1, "").repeat(1_025)),
                argumentSet("a long topic", Endpoint.SUBSCRIBE, opening("SUB") + message("\1" + "t".repeat(1_025))),
                argumentSet("a second READY", Endpoint.BROKER, dealer + ready + ready),
                argumentSet("a reserved name", Endpoint.BROKER, dealer + message(Wire.hello(0, "mmi.x", 1))),
                argumentSet("a name not in UTF-8", Endpoint.BROKER, dealer + message("", "MDPC01", hex("ff"), "")),
                argumentSet("no dialect", Endpoint.BROKER, dealer + message("hello")),
                argumentSet("two dialects", Endpoint.BROKER, dealer + ready + message(Wire.hello(0, "echo", 1))),
                argumentSet("a later version", Endpoint.BROKER, dealer + message("WEIR\2\7\0\0\0\0")),
                argumentSet("a cut head", Endpoint.BROKER, dealer + message(Wire.head(1) + "\0")));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aPeerThatBreaksTheRulesIsDroppedAlone(Endpoint endpoint, String wire) throws IOException {
        RawPeer subscriber = rig.subscriber("");
        RawPeer publisher = rig.publisher();

        rig.connect(endpoint).write(wire).awaitDrop();

        publisher.send("still", "here");
        assertThat(subscriber.receive()).containsExactly("still", "here");
        assertThat(rig.bus().stats().peersDropped()).isEqualTo(1);
        assertThat(rig.bus().services()).isEmpty();
    }

    @Test
    void theLargestMessageAndTheMostFramesPass() {
        RawPeer subscriber = rig.subscriber("");
        String largest = "x".repeat(1024 * 1024 - 9);

        rig.publisher().send(largest).write(frame(1, "f").repeat(1_023) + frame(0, "f"));

        assertThat(subscriber.receive()).containsExactly(largest);
        assertThat(subscriber.receive()).hasSize(1_024).containsOnly("f");
    }

    @Test
    void aPeerGetsOnlyTheSignatureUntilItHasSentOne() {
        String signature = hex("ff 0000000000000000 7f");
        RawPeer stranger = rig.connect(Endpoint.PUBLISH);
        RawPeer polite = rig.connect(Endpoint.PUBLISH);
        assertThat(List.of(stranger.read(10), polite.read(10))).containsOnly(signature);

        stranger.write("GET");

        assertThat(polite.write(signature).read(6)).isEqualTo(hex("03 01") + "NULL");
        assertThatThrownBy(() -> stranger.read(1)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aPublisherIsSubscribedToInTheFormOfItsVersion() {
        RawPeer older = rig.connect(Endpoint.PUBLISH).write(greeting(0, "NULL") + command("READY", socketType("PUB")));
        RawPeer newer = rig.connect(Endpoint.PUBLISH).write(opening("XPUB"));
        String start = hex("ff 0000000000000000 7f 03 01") + "NULL" + "\0".repeat(48);
        String ready = command("READY", socketType("XSUB"));

        for (String expected : new String[] {start, ready, hex("00 01 01")}) {
            assertThat(older.read(expected.length())).isEqualTo(expected);
        }
        for (String expected : new String[] {start, ready, command("SUBSCRIBE", "")}) {
            assertThat(newer.read(expected.length())).isEqualTo(expected);
        }
    }

    @Test
    void aSocketOfTheWrongTypeIsToldSo() throws IOException {
        assertThat(rig.connect(Endpoint.PUBLISH).write(opening("SUB")).awaitDrop())
                .endsWith(command("ERROR", name("wrong-socket-type")));
    }

    @Test
    void aPingBetweenTheFramesOfAMessageIsAnsweredAndLeftOut() {
        RawPeer subscriber = rig.subscriber("a");
        RawPeer publisher = rig.publisher()
                .write(frame(1, "a") + command("PING", "\0\0one") + frame(1, "b") + command("PING", "\0\0"))
                .write(frame(0, "c") + message("a2"));

        assertThat(subscriber.receive()).containsExactly("a", "b", "c");
        assertThat(subscriber.receive()).containsExactly("a2");
        assertThat(publisher.receive()).containsExactly("\4PONGone");
        assertThat(publisher.receive()).containsExactly("\4PONG");
    }

    @Test
    void silenceEndsAHandshakeAMessageAndAPingsLifeButNotAnIdlePeer() throws IOException {
        RawPeer idle = rig.publisher();
        RawPeer mute = rig.connect(Endpoint.BROKER);
        RawPeer unfinished = rig.publisher().write(hex("02 00000000000f0000") + "start");
        RawPeer pinger = rig.publisher().write(command("PING", "\0\12"));
        rig.awaitStats(stats -> stats.connections() == 4 && stats.usedBytes() > 0xF0000);

        rig.passUntil(10_000, stats -> stats.peersDropped() == 3);

        mute.awaitDrop();
        unfinished.awaitDrop();
        pinger.awaitDrop();
        idle.sync().close();
        rig.awaitStats(stats -> stats.usedBytes() == 0);
    }

    @Test
    void connectionsPastTheLimitAreClosedAtOnce() throws IOException {
        rig.start(settings -> settings.maxConnections(1));
        RawPeer first = rig.dealer();

        assertThat(rig.connect(Endpoint.BROKER).awaitDrop()).isEmpty();
        first.close();
        rig.awaitStats(stats -> stats.connections() == 0);
        rig.dealer().sync();
    }

    @Test
    void withCredentialsOnlyTheRightLoginGetsIn() throws IOException {
        rig.start(settings -> settings.credentials("ab", "c"));
        String initiate = command("INITIATE", socketType("DEALER"));
        String plain = greeting(1, "PLAIN");

        RawPeer right = rig.connect(Endpoint.BROKER).write(plain + command("HELLO", name("ab") + name("c")) + initiate);
        RawPeer wrong = rig.connect(Endpoint.BROKER).write(plain + command("HELLO", name("a") + name("bc")));

        assertThat(right.read(64).substring(12, 33)).isEqualTo("PLAIN" + "\0".repeat(15) + "\1");
        assertThat(right.receive()).containsExactly("\7WELCOME");
        assertThat(right.receive()).containsExactly("\5READY" + socketType("ROUTER"));
        assertThat(wrong.awaitDrop()).endsWith(command("ERROR", name("400")));
        assertThat(rig.connect(Endpoint.BROKER).write(plain + initiate).awaitDrop())
                .doesNotContain("READY");
        assertThat(rig.connect(Endpoint.BROKER).write(opening("DEALER")).awaitDrop())
                .doesNotContain("READY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp://*:0", "tcp://0.0.0.0:*", "tcp://[::]:0"})
    void anAddressBeyondLoopbackNeedsCredentialsOrAnOptOut(String address) {
        assertThatThrownBy(ZmqBus.builder().listen(Endpoint.BROKER, address)::start)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("open to other machines");
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1:5555", "tcp://127.0.0.1", "inproc://a", "ipc://", "ipc://@abstract"})
    void anAddressOfAnotherFormIsRefused(String address) {
        assertThatThrownBy(() -> ZmqBus.builder().listen(Endpoint.BROKER, address))
                .hasMessageContaining("neither tcp://HOST:PORT nor ipc://PATH");
    }

    @Test
    void aPortInUseIsNamed() {
        String taken = rig.address(Endpoint.BROKER);

        assertThatThrownBy(ZmqBus.builder().listen(Endpoint.PUBLISH, taken)::start)
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("the bus cannot listen on " + taken);
    }

    @Test
    void aDeadBusesSocketFileIsReplacedButALiveOnesAndOtherFilesAreNot(@TempDir Path folder) throws IOException {
        Path socket = folder.resolve("broker");
        Path notes = Files.writeString(folder.resolve("notes"), "keep");
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(socket))
                .close();
        ZmqBusBuilder builder = ZmqBus.builder().listen(Endpoint.BROKER, "ipc://" + socket);

        try (ZmqBus bus = builder.start()) {
            assertThat(bus.addresses(Endpoint.BROKER)).containsExactly("ipc://" + socket);
            assertThatThrownBy(builder::start).hasMessageEndingWith("another process listens there");
            assertThat(socket).exists();
        }

        assertThat(socket).doesNotExist();
        assertThatThrownBy(ZmqBus.builder().listen(Endpoint.BROKER, "ipc://" + notes)::start)
                .hasMessageContaining("not a socket");
        assertThat(notes).hasContent("keep");
    }
}
