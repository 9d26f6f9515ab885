package dev.weir.adapters.zmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Prerequisite;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the scenarios of libzmq_peers.py, which makes the assertions on the peers' side. */
class LibzmqTest {
    /** Debian's, which sees python3-zmq whatever comes first on the PATH. */
    private static final String PYTHON = "/usr/bin/python3";

    @BeforeAll
    static void requireLibzmq() throws InterruptedException {
        boolean found;
        try {
            found = new ProcessBuilder(PYTHON, "-c", "import zmq").start().waitFor() == 0;
        } catch (IOException noPython) {
            found = false;
        }
        Prerequisite.require(found, "the bus against libzmq", "python3-zmq");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "stock_sockets_publish_and_subscribe",
                "req_is_served_with_and_without_correlation",
                "a_killed_workers_job_goes_to_another",
                "a_push_that_sends_once_and_closes_is_delivered",
                "pings_amid_large_multipart_messages_do_no_harm",
                "a_client_may_send_100000_requests_before_it_reads"
            })
    void overTcp(String scenario) throws Exception {
        try (ZmqBus bus = Rig.onLoopback().start()) {
            awaitSuccess(start(scenario, bus));
            assertThat(bus.stats().peersDropped()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"stock_sockets_publish_and_subscribe", "req_is_served_with_and_without_correlation"})
    void overIpcWhichNeedsNoLogin(String scenario, @TempDir Path folder) throws Exception {
        ZmqBusBuilder builder = ZmqBus.builder().credentials("fleet", "secret");
        for (Endpoint endpoint : Endpoint.values()) {
            builder.listen(endpoint, "ipc://" + folder.resolve(endpoint.name()));
        }
        try (ZmqBus bus = builder.start()) {
            awaitSuccess(start(scenario, bus));
        }
    }

    @Test
    void plainTellsARightPasswordFromAWrongOne() throws Exception {
        try (ZmqBus bus = Rig.onLoopback().credentials("fleet", "sésame").start()) {
            awaitSuccess(start("plain_tells_right_from_wrong", bus));
        }
    }

    @Test
    void workersAndSubscriptionsComeBackAfterARestart() throws Exception {
        ZmqBusBuilder again = ZmqBus.builder();
        Process peers;
        try (ZmqBus first = Rig.onLoopback().start()) {
            for (Endpoint endpoint : Endpoint.values()) {
                again.listen(endpoint, first.addresses(endpoint).get(0));
            }
            peers = start("peers_come_back_after_a_restart", first);
            assertThat(peers.inputReader(UTF_8).readLine()).isEqualTo("restart");
        }
        try (ZmqBus second = again.start()) {
            awaitSuccess(peers);
            assertThat(second.stats().broker().replies()).isEqualTo(1);
        }
    }

    @Test
    void theManualsExamplePrintsWhatItSays() throws Exception {
        String example = Files.readString(Path.of("../docs/bus.md")).split("```(python)?")[3];
        try (ZmqBus bus = Rig.onLoopback().start()) {
            String script = example.replace(
                            "tcp://127.0.0.1:5555",
                            bus.addresses(Endpoint.BROKER).get(0))
                    .replace(
                            "tcp://127.0.0.1:5556",
                            bus.addresses(Endpoint.PUBLISH).get(0))
                    .replace(
                            "tcp://127.0.0.1:5557",
                            bus.addresses(Endpoint.SUBSCRIBE).get(0));
            var python = new ProcessBuilder(PYTHON, "-c", "import signal; signal.alarm(60)" + script);

            awaitOutput(python.redirectErrorStream(true).start(), "b'BRAKE'\n[b'speed/front', b'12']");
        }
    }

    private static Process start(String scenario, ZmqBus bus) throws IOException {
        var command = new ArrayList<>(List.of(PYTHON, "src/test/python/libzmq_peers.py", scenario));
        for (Endpoint endpoint : Endpoint.values()) {
            command.add(bus.addresses(endpoint).get(0));
        }
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    private static void awaitSuccess(Process peers) throws Exception {
        awaitOutput(peers, "passed");
    }

    private static void awaitOutput(Process peers, String expected) throws Exception {
        try (BufferedReader output = peers.inputReader(UTF_8)) {
            assertThat(output.lines().collect(Collectors.joining("\n"))).isEqualTo(expected);
            assertThat(peers.waitFor()).isZero();
        } finally {
            peers.destroyForcibly();
        }
    }
}
