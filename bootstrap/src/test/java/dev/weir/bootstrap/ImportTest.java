package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.jdbc.pooled.SqliteFolder;
import dev.weir.application.Import;
import dev.weir.bootstrap.server.Server;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.JavaProcess;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    @TempDir
    Path data;

    private Shell weir;

    @BeforeEach
    void chooseTheFolder() {
        weir = new Shell("--data", data);
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(data.resolve(name), text);
    }

    private static String history(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(n -> "m" + n % 10 + "," + (1_772_323_200_000L + n) + "," + n + "\n")
                .collect(Collectors.joining("", "device,time,n\n", ""));
    }

    @Test
    void otherColumnsBecomeThePayloadWithTheirDigitsUntouched() throws IOException {
        Path old = file("old.csv", """
                Meter,Read at,kWh,zip,serial,on,note,row
                007,2026-03-01 11:00:00,1204.50,01234,42,TRUE,,1
                """);

        weir.out(
                "import",
                old,
                "--register",
                "--device-column",
                "meter",
                "--time-column",
                "read_at",
                "--time-zone",
                "Europe/Berlin",
                "--text-columns",
                "serial",
                "--ignore-columns",
                "row");

        assertThat(weir.out("export"))
                .startsWith("{\"device\":\"007\",\"devicetime\":\"2026-03-01T10:00:00Z\"")
                .contains("\"data\":{\"kWh\":1204.50,\"on\":true,\"serial\":\"42\",\"zip\":\"01234\"}");
    }

    @Test
    void theOrderOfColumnsAndTheFormOfDigitsMakeNoOtherReading() throws IOException {
        weir.out("import", file("a.csv", "device,messageid,x,y\na,1,-7.5,12\n"), "--register");

        Outcome again = weir.run("import", file("b.csv", "y,x,messageid,device\n１２,\u22127.5,1,a\n12,(7.5),2,a\n"));

        assertThat(again.out()).contains("stored 0, duplicates 1");
        assertThat(again.err()).contains("line 3: x is \"(7.5)\"");
    }

    @Test
    void aCommaInANumberIsNeverGuessedAt() throws IOException {
        Path old = file("old.csv", "device;time;kwh;volts\na;2026-03-01T10:00Z;1.204,5;229,9\n");

        assertThat(weir.run("import", old, "--register", "--delimiter", ";").err())
                .contains("line 2: kwh is \"1.204,5\"", "--decimal-comma");
        weir.out("import", old, "--register", "--delimiter", ";", "--decimal-comma");

        assertThat(weir.out("export")).contains("{\"kwh\":1204.5,\"volts\":229.9}");
    }

    @Test
    void eachRejectedLineIsNamedAndTheOthersAreImported() throws IOException {
        Path old = file("old.ndjson", """
                {"device": "a", "time": "2026-03-01T10:00:00Z", "t": 1, "T": {"x": [null]}}

                {"device": "a", "time": "2026-03-01T10:00:00Z",
                {"device": "a", "kwh": 1}
                [1]
                {"device": "a", "time": 1772359200}
                {"device": "a", "messageid": 1, "data_base64": "!"}
                {"device": "a", "messageid": 1, "data": "%s"}
                {"device": "a", "messageid": 1, "datacontenttype": "text/plain", "data": "x", "site": "Oslo"}
                {"device": 17, "messageid": 1, "data": {"kwh": 2}}
                """.formatted("x".repeat(300)));

        Outcome outcome = weir.run("import", old, "--register", "--max-payload-bytes", 100);

        assertThat(outcome.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("old.ndjson, line 3: this is not JSON"),
                        line -> assertThat(line).contains("line 4: there is no time"),
                        line -> assertThat(line).contains("line 5: this is not one JSON object"),
                        line -> assertThat(line).contains("line 6:", "--time-format seconds"),
                        line -> assertThat(line).contains("line 7:", "not base64"),
                        line -> assertThat(line).contains("line 8:", "302 bytes"),
                        line -> assertThat(line).contains("line 9:", "\"site\" would be lost"));
        assertThat(outcome.out()).startsWith("imported 2 rows, rejected 7: stored 2, duplicates 0");
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(weir.out("export")).contains("\"data\":{\"T\":{\"x\": [null]},\"t\":1}", "\"data\":{\"kwh\": 2}");
    }

    @Test
    void aColumnThatIsNotThereStopsItBeforeAnythingIsMade() throws IOException {
        Path old = file("old.csv", "device,when,kwh\na,2026-03-01T10:00Z,1\n");

        weir.run("import", old, "--register").assertFailed(1, "line 1", "--time-column");
        weir.run("import", old, "--register", "--time-column", "when", "--id-column", "seq")
                .assertFailed(1, "no column \"seq\"");

        assertThat(new SqliteFolder(data).storeFile()).doesNotExist();
    }

    @Test
    void besideAServerItKeepsToTheRegistryAndMeetsWhatDevicesSent() throws Exception {
        try (Server server = Servers.start(data, "--roles", "receive,feeds")) {
            Api api = Api.of(server);
            server.weir().devices().register(DeviceId.of("a"));
            server.weir().devices().save(DeviceId.of("locked"), device -> device.withSecret("s3cret"));
            server.weir().devices().save(DeviceId.of("off"), device -> device.withEnabled(false));
            api.postReading("a", "1", "{\"kwh\":1}");
            api.postReading("stranger", "1", "{}");
            Path old = file("old.csv", "device,messageid,kwh\na,1,1\nlocked,1,1\noff,1,1\nnew,1,1\n");

            Outcome first = weir.run("import", old);
            weir.run("import", old, "--register");

            assertThat(first.err())
                    .contains("line 4: device \"off\" is disabled", "line 5: device \"new\" is not registered");
            assertThat(first.out()).contains("with what devices sent meanwhile: stored 2, duplicates 1");
            assertThat(api.get("/feeds/readings").findValuesAsText("subject")).containsExactly("a", "locked", "new");
            assertThat(api.get("/quarantine").findValuesAsText("device")).containsExactly("stranger");
        }
    }

    @Test
    void anImportThatWasKilledIsFinishedByRunningItAgain() throws Exception {
        String rows = history(45_000);
        Process killed = WeirProcess.command(
                        "import", List.of("-", "--format", "csv", "--register", "--data", data.toString()))
                .start();
        try (Writer in = killed.outputWriter()) {
            // A pipe holds far less than 5,000 rows, so two chunks are in once this returns.
            in.write(rows);
            in.flush();
            killed.toHandle().destroyForcibly();
            killed.waitFor();
        }

        var again = weir.json("import", file("old.csv", rows));

        assertThat(again.path("duplicates").asInt()).isEqualTo(40_000);
        assertThat(again.path("stored").asInt()).isEqualTo(5_000);
    }

    @Test
    @Tag("manual")
    void filesLargerThanTheHeapGoInAndOut() throws Exception {
        Path big = data.resolve("big.csv");
        try (Writer text = Files.newBufferedWriter(big)) {
            text.write("device,messageid,data\n");
            for (int n = 0; n < 600; n++) {
                text.write("a," + n + "," + "x".repeat(130_000) + "\n");
            }
        }
        Path copy = data.resolve("copy.csv");

        for (List<String> args :
                List.of(List.of("import", big.toString(), "--register"), List.of("export", "-o", copy.toString()))) {
            ProcessBuilder command = JavaProcess.command(Main.class, "-Xmx64m", "-XX:+UseSerialGC");
            command.command().addAll(args);
            command.command().addAll(List.of("--data", data.toString()));
            Process process = command.redirectErrorStream(true).start();
            assertThat(process.getInputStream())
                    .asString(StandardCharsets.UTF_8)
                    .contains("ported 600 r");
        }

        assertThat(Files.size(copy)).isGreaterThan(Files.size(big));
    }

    @Test
    void aRowWithoutEndStopsItAndKeepsTheRowsBefore() throws IOException {
        Path old = file("old.csv", history(3) + "a,\"" + "x".repeat(10_100_000));

        weir.run("import", old, "--register").assertFailed(1, "line 5", "the limit", "after importing 3 rows");

        assertThat(weir.out("export")).hasLineCount(3);
    }

    @Test
    void itLeavesTheLastOfTheDiskToDevices() throws IOException {
        weir.run("import", file("old.csv", history(3)), "--register", "--min-free-disk-bytes", 1L << 58)
                .assertFailed(1, "make room");
    }

    @Test
    void timesWithinOneMillisecondAreDifferentReadings() throws IOException {
        Path levels = file("levels.csv", """
                device,time,level
                s-10,2026-02-03T08:00:00.000100Z,0
                s-10,2026-02-03T08:00:00.000350Z,1
                s-10,2026-02-03T08:00:00.000600Z,0
                s-10,2026-02-03T08:00:00.000850Z,1
                """);

        assertThat(weir.out("import", levels, "--register")).contains("stored 4, duplicates 0");
        assertThat(weir.out("import", levels)).contains("stored 0, duplicates 4");
    }

    @Test
    void aFlagChoosesTheIdentityOfARowThatHasAnIdAndATime() throws Exception {
        String time = "2026-03-01T10:00:00Z";
        try (Server server = Servers.start(data, "--roles", "receive")) {
            server.weir().devices().registerAll(Set.of(DeviceId.of("http"), DeviceId.of("native")));
            Api.of(server)
                    .send("POST", "/devices/http/readings", "{\"kwh\":1}", "Idempotency-Key", "42", "Weir-Time", time);
            server.weir()
                    .receive(Message.timed(
                            DeviceId.of("native"),
                            "42",
                            Instant.parse(time).toEpochMilli(),
                            Payload.json("{\"kwh\":1}")))
                    .join();
            server.weir().settle();
        }
        String rows = "device,messageid,time,kwh\n%s,42," + time + ",1\n";

        assertThat(weir.out("import", file("a.csv", rows.formatted("http")), "--identity", "keyed"))
                .contains("stored 0, duplicates 1");
        assertThat(weir.out("import", file("b.csv", rows.formatted("native")))).contains("stored 0, duplicates 1");
        weir.run("import", data.resolve("b.csv"), "--identity", "both").assertFailed(2, "--identity", "timed", "keyed");
    }

    @Test
    void aSecondHeaderNamesTheColumnsBelowIt() throws IOException {
        Path joined = file("joined.csv", """
                device,messageid,site
                a,1,north
                room,messageid,device
                kitchen,2,b
                """);

        weir.out("import", joined, "--register");

        assertThat(weir.out("export", "--device", "b")).contains("{\"room\":\"kitchen\"}");
    }

    @Test
    void aRowWithAColumnPerDeviceGivesAReadingForEach() throws IOException {
        Path wide = file("wide.csv", "time,a,b\n2026-03-01T10:00Z,1,2\n");

        assertThat(weir.out("import", wide, "--register", "--device-per-column"))
                .startsWith("imported 2 values, rejected 0: stored 2");
    }

    @Test
    void dayAndMonthTheWrongWayRoundImportNothing() throws IOException {
        Path old = file("old.csv", "device,time\n" + "a,12/03/2026\n".repeat(Import.CHUNK_READINGS) + "a,13/03/2026\n");

        weir.run("import", old, "--register", "--time-format", "MM/dd/yyyy", "--time-zone", "UTC")
                .assertFailed(1, "line 20002", "dd/MM/yyyy", "nothing was imported");

        assertThat(new SqliteFolder(data).storeFile()).doesNotExist();
    }

    @Test
    void anIdThatLostItsLeadingZerosIsNoNewDevice() throws IOException {
        weir.out("import", file("a.csv", "device,messageid\n004217,1\n07,1\n7,1\n"), "--register");

        Outcome saved = weir.run("import", file("b.csv", "device,messageid\n4217,2\n7,2\n"), "--register");

        assertThat(saved.err()).contains("line 2: device \"4217\" is not registered, but \"004217\" is");
        assertThat(saved.out()).startsWith("imported 1 row, rejected 1");
    }

    @Test
    void anIdThatQuarantineUsesIsRejectedAlone() throws IOException {
        Outcome outcome = weir.run("import", file("a.csv", "device,messageid\nweir:source:x,1\na,1\n"), "--register");

        assertThat(outcome.err()).contains("line 2:", "reserved");
        assertThat(outcome.out()).startsWith("imported 1 row, rejected 1");
    }
}
