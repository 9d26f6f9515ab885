package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.source.Source;
import dev.weir.support.formats.sources.Formats;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.Prerequisite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceRoutesTest {
    private static final String SECRET = "hush-hush";
    private static final String[] BEARER = {"Authorization", "Bearer " + SECRET};
    private static final String LINE = "cpu,host=a v=1 1770105610000000000";
    private static final Path SCRIPTS = Path.of("src/test/scripts");

    private final Node node = new Node(core -> core.time(new ManualClock()).maxBacklog(1000), api -> api);

    @BeforeEach
    void setUpSources() {
        node.weir
                .sources()
                .replaceAll(Stream.of(
                                Source.of("meters", Formats.of("json", Map.of("device", "/d"))),
                                Source.of("hosts", Formats.of("influx")),
                                Source.of("vans", Formats.of("osmand")),
                                Source.of("phones", Formats.of("owntracks")),
                                Source.of("lora", Formats.of("chirpstack")))
                        .map(source -> source.withSecret(SECRET))
                        .toList());
    }

    @AfterEach
    void stop() {
        node.close();
    }

    private List<String> stored() {
        return node.stored().stream()
                .map(message -> message.device().value() + " "
                        + (message.deviceTime() == null
                                ? "-"
                                : message.deviceTime().toInstant()) + " "
                        + new String(message.payload().bytes(), UTF_8))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "'', Bearer hush-hush",
        "'', Token hush-hush",
        "'', Basic dTpodXNoLWh1c2g=",
        "&access_token=hush-hush, Basic cm9vdDpyb290",
        "&u=any&p=hush%2Dhush, ''"
    })
    void theSecretIsTakenWhereverItsSenderCanPutIt(String query, String authorization) {
        String write = "POST /sources/hosts/write?db=x" + query;
        node.send(write.replace("hush", "x"), LINE, "Authorization", "Token wrong")
                .isProblem(401, "wrong secret");
        assertThat(stored()).isEmpty();

        node.send(write, LINE, "Authorization", authorization).hasStatus(204);

        assertThat(stored()).singleElement().asString().startsWith("hosts/a 2026-02-03T08:00:10Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST /sources/nobody                      | 404 | no source
            GET /sources/meters                       | 405 | takes POST
            PUT /sources/vans?id=1                    | 405 | takes GET, POST
            GET /sources/hosts/write                  | 405 | takes POST
            POST /sources/meters?v=1                  | 400 | no parameter "v"
            POST /sources/lora?event=up&event=join    | 400 | given twice
            GET /sources/vans                         | 400 | no position
            POST /sources/hosts/write?precision=days  | 400 | precision
            POST /sources/hosts/api/v2/delete         | 400 | a source has /write
            GET /sources/hosts/query?q=SHOW+DATABASES | 400 | the only query
            """)
    void aRequestThatWouldNotDoWhatItsSenderThinksIsRefused(String request, int status, String cause) {
        node.send(request, "", BEARER).isProblem(status, cause);

        assertThat(stored()).isEmpty();
    }

    @Test
    void aBodyOfNoStatedLengthIsRefusedAndTheStatusSaysSo() {
        try (Wire wire = node.connect()) {
            wire.write(Wire.head("POST /sources/hosts/write", BEARER)).answer().isProblem(411, "Content-Length");
        }

        assertThat(node.weir.sources().status().get(0).lastError()).contains("Content-Length");
    }

    @Test
    void aRetriedPositionGetsTheAnswerThatItsAppNeedsAndIsStoredOnce() {
        String location = "{\"_type\":\"location\",\"lat\":1,\"tst\":1770105606}";
        String[] phone = {BEARER[0], BEARER[1], "x-limit-u", "fleet", "X-Limit-D", "van1"};
        for (String method : List.of("GET", "POST")) {
            node.send(method + " /sources/vans/?id=007&timestamp=1770105602&access_token=" + SECRET, "")
                    .hasStatus(200);
            assertThat(node.send("POST /sources/phones/pub", location, phone)
                            .hasStatus(200)
                            .body())
                    .isEqualTo("[]");
        }
        node.send("POST /sources/phones", "", phone).hasStatus(200);

        assertThat(stored())
                .containsExactlyInAnyOrder(
                        "vans/007 2026-02-03T08:00:02Z {\"id\":\"007\",\"timestamp\":1770105602}",
                        "phones/fleet/van1 2026-02-03T08:00:06Z " + location);
    }

    @Test
    void aKeyOrATimeMakesAResendRecognisable() {
        for (int i = 0; i < 2; i++) {
            node.send("POST /sources/meters", "{\"d\":1}", BEARER[0], BEARER[1], "Idempotency-Key", "k")
                    .hasStatus(202);
            node.send("POST /sources/meters", "{\"d\":2}", BEARER[0], BEARER[1], "Weir-Time", "2026-02-03T08:00:00Z")
                    .hasStatus(202);
            node.send("POST /sources/meters", "{\"d\":3}", BEARER).hasStatus(202);
        }

        assertThat(node.stored())
                .map(message -> message.device().value())
                .containsExactlyInAnyOrder("meters/1", "meters/2", "meters/3", "meters/3");
    }

    @Test
    void whatIsQuarantinedHoldsNoSecret() {
        node.send("POST /sources/vans?lat=48.1&access_token=" + SECRET, "").hasStatus(200);
        node.send("POST /sources/hosts/write?precision=s&u=" + SECRET + "&p=" + SECRET, "bad")
                .hasStatus(204);
        node.weir.settle();

        assertThat(Stream.of("vans", "hosts")
                        .flatMap(
                                name -> node.weir.quarantine().read(DeviceId.of("weir:source:" + name), 0, 10).stream())
                        .map(Object::toString))
                .satisfiesExactly(
                        van -> assertThat(van).contains("lat=48.1"),
                        host -> assertThat(host).contains("precision"))
                .noneMatch(item -> item.contains(SECRET));
    }

    @Test
    void telegrafIsToldToRetryWhereAnotherSenderIsToldToSlowDown() {
        node.send("POST /sources/hosts/write", (LINE + "\n").repeat(490), BEARER)
                .hasStatus(204);
        node.send("POST /sources/meters", Collections.nCopies(490, "{\"d\":1}").toString(), BEARER)
                .hasStatus(202);

        node.send("POST /sources/hosts/write", LINE, BEARER).isProblem(503, "too fast");
        node.send("POST /sources/meters", "{\"d\":1}", BEARER).isProblem(429, "too fast");
    }

    @Test
    void telegrafCreatesItsDatabaseWithAForm() {
        String form = "q=CREATE+DATABASE+%22telegraf%22";

        node.send("POST /sources/hosts/query", form).isProblem(401, "secret");
        assertThat(node.send("POST /sources/hosts/query", form, BEARER)
                        .hasStatus(200)
                        .json()
                        .has("results"))
                .isTrue();
        assertThat(node.weir.sources().status().get(0).received()).isZero();
    }

    @Test
    void influxDbsOwnClientsWriteByBothApis() throws Exception {
        String suite = "InfluxDB's clients";
        Path program = Prerequisite.program("node", suite, "nodejs");
        Prerequisite.require(
                Files.exists(SCRIPTS.resolve("node_modules/influx")),
                suite,
                "its packages: npm install --prefix adapters-http/" + SCRIPTS);

        try (var client = JavaProcess.start(new ProcessBuilder(
                program.toString(),
                SCRIPTS.resolve("write.mjs").toString(),
                "" + node.address().getPort(),
                SECRET))) {
            assertThat(client.awaitExit()).as(client.output()).isZero();
        }

        assertThat(stored())
                .containsExactly(
                        "hosts/v 1 2026-02-03T08:00:10Z {\"measurement\":\"cpu\",\"tags\":{\"host\":\"v 1\"},\"fields\":{\"note\":\"a \\\"b\\\"\"}}",
                        "hosts/v,2 2026-02-03T08:00:10.000001Z {\"measurement\":\"cpu\",\"tags\":{\"host\":\"v,2\"},\"fields\":{\"count\":7}}");
    }
}
