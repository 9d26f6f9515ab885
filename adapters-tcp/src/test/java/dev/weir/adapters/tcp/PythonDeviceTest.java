package dev.weir.adapters.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Prerequisite;
import dev.weir.testkit.fault.Fault;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PythonDeviceTest {
    private static final Path SCRIPT = Path.of("../docs/examples/python-device/device.py");

    @RegisterExtension
    final Rig rig = new Rig();

    private final int port = rig.fixPort();
    private final List<Process> devices = new ArrayList<>();

    @TempDir
    Path folder;

    @BeforeEach
    void startServer() {
        rig.start(server -> server.closeTimeout(Duration.ZERO).maxHold(Duration.ZERO));
        rig.register("meter", device -> device.withSecret("right"));
    }

    @AfterEach
    void stopDevices() {
        devices.forEach(Process::destroyForcibly);
    }

    private Process run(String secret, String input) throws IOException {
        Path python = Prerequisite.program("python3", "the Python device's tests", "python3");
        String outbox = folder.resolve("outbox.db").toString();
        var command = new ProcessBuilder(python.toString(), SCRIPT.toString(), "127.0.0.1", "" + port, "meter", outbox);
        command.environment().put("DEVICE_SECRET", secret);
        command.redirectInput(Files.writeString(folder.resolve("input"), input).toFile());
        command.redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        Process device = command.start();
        devices.add(device);
        return device;
    }

    private String outputOf(Process device, int status) throws Exception {
        assertThat(device.waitFor(60, TimeUnit.SECONDS)).isTrue();
        String output = Files.readString(folder.resolve("output"));
        assertThat(device.exitValue()).as(output).isEqualTo(status);
        return output;
    }

    @Test
    void eachLineIsStoredOnceThroughARestartOfTheServer() throws Exception {
        List<String> lines =
                IntStream.range(0, 250).mapToObj(n -> "{\"é\": " + n / 2 + "}").toList();
        Process device;
        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            device = run("right", String.join("\r\n", lines) + "\r\n\r\n");
            commit.awaitCall();
            rig.server.close();
        }
        rig.weir.close();

        startServer();

        assertThat(outputOf(device, 0)).contains("trying again");
        assertThat(rig.storedPayloads()).isEqualTo(lines);
        assertThat(rig.weir.status().totals().duplicates()).isPositive();
    }

    @Test
    void aRefusedDeviceKeepsItsReadingsForItsNextRun() throws Exception {
        assertThat(outputOf(run("wrong", "1\n"), 1)).contains("device \"meter\" showed a wrong secret");

        outputOf(run("right", "2\n"), 0);

        assertThat(rig.storedPayloads()).containsExactly("1", "2");
    }

    @Test
    void aFrameThatGetsBusyIsSentAgain() throws Exception {
        rig.storage.once("staging.append", Fault.FAIL);

        outputOf(run("right", "1\n"), 0);

        assertThat(rig.storedPayloads()).containsExactly("1");
        assertThat(rig.framesPut()).isGreaterThan(1);
    }

    @Test
    void itWaitsOutAPauseAndSoIsNeverTurnedAway() throws Exception {
        rig.register("meter", device -> device.withMinIntervalMs(200));

        outputOf(run("right", "7\n".repeat(250)), 0);

        assertThat(rig.stored()).hasSize(250);
        assertThat(rig.framesPut()).isEqualTo(3);
    }
}
