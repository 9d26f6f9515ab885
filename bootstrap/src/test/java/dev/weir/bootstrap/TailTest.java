package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bootstrap.server.Server;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TailTest {
    @TempDir
    Path data;

    @Test
    void eachRunPrintsWhatIsNewSinceItsCursorOneEntryToALine() throws Exception {
        Path cursor = data.resolve("cursor");
        try (Server server = serve()) {
            store(server, "meter 1", "{\"n\":\n1e999}");
            store(server, "meter 2", "2");

            assertThat(payloads(tailOnce("readings", "--cursor-file", cursor))).containsExactly("{\"n\": 1e999}", "2");
            assertThat(payloads(tailOnce("readings", "--cursor-file", cursor))).isEmpty();
            store(server, "meter 1", "3");
            assertThat(payloads(tailOnce("readings", "--cursor-file", cursor))).containsExactly("3");

            assertThat(payloads(tailOnce("readings", "--subject", "meter 2"))).containsExactly("2");
            assertThat(payloads(tailOnce("readings", "--type", "other"))).isEmpty();
        }
    }

    @Test
    void itFollowsFromNowThroughARestartOfTheServer() throws Exception {
        Path cursor = data.resolve("cursor");
        int port = Ports.free();
        try (Server before = serve("--http-port", port)) {
            store(before, "meter", "1");
            List<String> arguments =
                    List.of("readings", "--data", "" + data, "--from", "now", "--cursor-file", "" + cursor);
            try (JavaProcess tail = JavaProcess.start(WeirProcess.command("tail", arguments))) {
                await().forever().until(() -> Files.exists(cursor));
                store(before, "meter", "2");
                tail.await("\"data\":2");

                before.close();
                tail.await("will retry");
                try (Server after = serve("--http-port", port)) {
                    store(after, "meter", "3");
                    tail.await("\"data\":3");
                }

                assertThat(payloads(tail.output().lines().filter(line -> line.startsWith("{"))))
                        .containsExactly("2", "3");
            }
        }
    }

    @Test
    void aFailureNamesItsCauseAndLeavesTheCursorAlone() throws Exception {
        Path cursor = data.resolve("cursor");
        try (Server server = serve()) {
            store(server, "meter", "1");
            tailOnce("ordres").assertFailed(1, "404", "ordres");
            tailOnce("readings", "--token", "wrong").assertFailed(1, "401");
            tailOnce("readings", "--from", "yesterday").assertFailed(1, "400", "yesterday");
            tailOnce("readings", "--url", "127.0.0.1:" + Ports.free()).assertFailed(1, "cannot connect");

            var closedPipe = new PrintWriter(Writer.nullWriter());
            closedPipe.close();
            String[] arguments = {"tail", "readings", "--data", "" + data, "--cursor-file", "" + cursor};
            assertThat(Main.run(arguments, Map.of(), closedPipe, new PrintWriter(new StringWriter())))
                    .isEqualTo(1);
            assertThat(cursor).doesNotExist();

            assertThat(tailOnce("devices", "--cursor-file", cursor).status()).isZero();
            String ofAnotherFeed = Files.readString(cursor);
            tailOnce("readings", "--cursor-file", cursor).assertFailed(1, "resynchronise", "delete " + cursor);
            assertThat(cursor).hasContent(ofAnotherFeed);
        }
    }

    private Server serve(Object... flags) throws Exception {
        return Servers.start(data, with(flags, "--unknown-devices", "register"));
    }

    private Outcome tailOnce(Object... arguments) {
        return Outcome.of(with(arguments, "tail", "--once", "--data", data));
    }

    private static Object[] with(Object[] last, Object... first) {
        return Stream.concat(Arrays.stream(first), Arrays.stream(last)).toArray();
    }

    private static void store(Server server, String device, String json) throws Exception {
        Api api = Api.of(server);
        long before = api.count("stored");
        assertThat(api.postReading(device.replace(" ", "%20"), "key-" + before, json))
                .isEqualTo(202);
        await().until(() -> api.count("stored") > before);
    }

    private static List<String> payloads(Outcome tail) {
        assertThat(tail.status()).as(tail.err()).isZero();
        return payloads(tail.out().lines());
    }

    private static List<String> payloads(Stream<String> lines) {
        return lines.map(line -> line.replaceFirst("^\\{.*\"data\":(.*)}$", "$1"))
                .toList();
    }
}
