package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest {
    private final Node node = new Node();

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void historyIsPagedByDeviceTimeAndHasTheEntriesOfTheFeed() {
        for (long time : new long[] {4000, 1000, 3000, 2000}) {
            node.store(Message.timed(DeviceId.of("m"), "n" + time, time, Payload.json("{\"a\":1}")));
        }

        var first = node.get("/devices/m/readings?from=1970-01-01T01:00:01+01:00&to=4000&limit=2");
        var second = node.get(Node.next(first));

        assertThat(Node.json(first).findValuesAsText("messageid")).containsExactly("n1000", "n2000");
        assertThat(Node.json(second).findValuesAsText("messageid")).containsExactly("n3000");
        assertThat(node.get(Node.next(second)).body()).isEqualTo("[]");
        assertThat(Node.json(node.get("/feeds/readings")).get(1))
                .isEqualTo(Node.json(first).get(0));
    }

    @ParameterizedTest
    @CsvSource({"a/b,a%2Fb", "a%2Fb,a%252Fb", "a+b,a+b", "a;b=c,a;b=c", "a;b,a%3Bb", "zähler 1,z%C3%A4hler%201"})
    void idsAreExact(String id, String segment) {
        node.store(Message.keyed(DeviceId.of(id), "1", Payload.json("1")));

        assertThat(Node.json(node.get("/devices/" + segment + "/readings")).findValuesAsText("subject"))
                .containsExactly(id);
        assertThat(Node.json(node.get("/feeds/readings?subject=" + URLEncoder.encode(id, UTF_8))))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "from=2&to=1, later than from",
        "from=1&to=1, later than from",
        "from=1772359200, in seconds",
        "to=1772359200000000, in microseconds"
    })
    void aPeriodThatIsLikelyAMistakeIsRefusedWithItsCause(String period, String cause) {
        Node.assertProblem(node.get("/devices/m/readings?" + period), 400, cause);
    }

    @Test
    void otherRequestsArePassedOn() {
        assertThat(node.get("/devices/m").statusCode()).isEqualTo(418);
    }

    @Test
    void readingsOfOneTimeArePagedInTheOrderOfStoringWithTheTimeInFull() {
        var time = DeviceTime.parseRfc3339("time", "2026-03-01T10:00:00.000350Z");
        Node.numbers(1, 6).forEach(n -> node.store(Message.timed(DeviceId.of("m"), n, time, Payload.json(n))));

        List<JsonNode> entries = node.readAll("/devices/m/readings?limit=4");

        assertThat(entries).map(entry -> entry.get("messageid").asText()).isEqualTo(Node.numbers(1, 6));
        assertThat(entries.get(0).get("devicetime").asText()).isEqualTo("2026-03-01T10:00:00.000350Z");
    }

    @Test
    void historyCanBeReadNewestFirstAndAnotherOrderIsRefused() {
        Node.numbers(1, 5)
                .forEach(n -> node.store(Message.timed(DeviceId.of("m"), n, Long.parseLong(n), Payload.json(n))));

        assertThat(node.readAll("/devices/m/readings?order=desc&limit=2&to=5"))
                .map(entry -> entry.get("messageid").asText())
                .containsExactly("4", "3", "2", "1");
        Node.assertProblem(node.get("/devices/m/readings?order=newest"), 400, "asc or desc");
    }

    @Test
    void csvHasTheWholePeriodWithAColumnForAFieldOfItsLastPageAndRunsNoFormula() {
        DeviceId meter = DeviceId.of("m");
        node.weir.backfill(IntStream.range(0, 2500)
                .mapToObj(n -> Message.timed(
                        meter,
                        "",
                        n * 1000L,
                        Payload.json(n < 2499 ? "{\"kwh\":-" + n + ".50}" : "{\"=note\":\"=1+1\"}")))
                .map(message -> new Arrival(message, 0, true))
                .toList());
        node.weir.settle();

        var whole = node.get("/devices/m/readings", "Accept", "text/csv");
        var page = node.get("/devices/m/readings?limit=2", "Accept", "text/csv");

        List<String> lines = whole.body().replace("\"", "").lines().toList();
        assertThat(Node.header(whole, "Content-Type").replace(" ", "")).isEqualToIgnoringCase("text/csv;charset=utf-8");
        assertThat(lines).hasSize(2501).doesNotHaveDuplicates();
        assertThat(lines.get(0)).startsWith("device,devicetime,receivedtime,messageid,kwh,'=note,");
        assertThat(lines.get(2)).startsWith("m,1970-01-01T00:00:01Z,1970-01-01T00:00:00Z,,-1.50,,");
        assertThat(lines.get(2500)).contains(",,'=1+1,");
        assertThat(page.body().lines()).hasSize(3);
        assertThat(Node.next(page)).hasParameter("after");
    }

    @Test
    void aDownloadThatStorageCutsShortBreaksOffAndDoesNotLookWhole() {
        node.store(Message.timed(DeviceId.of("m"), "", 0, Payload.json("{}")));
        var reads = new AtomicInteger();
        node.storage.always("history.read", call -> {
            if (reads.incrementAndGet() > 3) {
                throw new StorageException("gone");
            }
            return call.proceed();
        });

        assertThatThrownBy(() -> node.get("/devices/m/readings", "Accept", "text/csv"))
                .hasCauseInstanceOf(IOException.class);
    }
}
