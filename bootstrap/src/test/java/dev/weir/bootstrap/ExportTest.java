package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.application.Weir;
import dev.weir.bootstrap.server.Server;
import dev.weir.bootstrap.store.Store;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Tally;
import dev.weir.testkit.ManualClock;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
    private static final DeviceId METER = DeviceId.of("meter");
    private static final long MARCH = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
    private static final List<String> PIECES = List.of(
            "=", "+", "-", "@", "'", "\"", ",", ";", " ", "\t", "\r", "\n", "\\", "#", "0", "a", "é", "😀", "\uFFFD",
            "\u00a0");

    @TempDir
    Path folder;

    private Shell storeOf(List<Message> messages) throws IOException {
        try (Store store = Store.at(folder.resolve("old"), null);
                Weir weir = Weir.builder(store.storage()).build()) {
            store.migrate();
            messages.stream().map(Message::device).distinct().forEach(weir.devices()::register);
            weir.backfill(messages.stream()
                    .map(message -> new Arrival(message, MARCH, true))
                    .toList());
            weir.settle();
        }
        return new Shell("--data", folder.resolve("old"));
    }

    @Test
    void itSaysWhatWasAcknowledgedAndIsNotAReadingYet() throws Exception {
        Shell shell = storeOf(List.of(Message.keyed(METER, "stored", Payload.json("1"))));
        assertThat(shell.run("export").err()).isEmpty();
        try (Store store = Store.at(folder.resolve("old"), null);
                Weir weir = Weir.builder(store.storage()).build()) {
            var held = weir.receive(Message.keyed(DeviceId.of("stranger"), "held", Payload.json("2")));
            while (!held.isDone()) {
                weir.step();
            }
            weir.settle();
            weir.backfill(List.of(new Arrival(Message.keyed(METER, "staged", Payload.json("3")), MARCH, true)));
        }

        assertThat(shell.run("export").err().lines())
                .containsExactly("weir: left out 1 message still in staging", "weir: left out 1 message in quarantine");
    }

    private static List<Message> awkwardMessages() {
        var random = new Random(7);
        Stream<Message> chosen = Stream.of(
                Message.keyed(METER, "", Payload.json("{\"kwh\": 1.10, \"big\": 12345678901234567890}")),
                Message.keyed(METER, "k", Payload.json("\"\"")).withDeviceTime(5),
                Message.keyed(METER, "k", Payload.json("null")),
                Message.keyed(METER, "k", Payload.json("-5")),
                Message.keyed(METER, "k", Payload.json("{broken")),
                Message.keyed(METER, "k", Payload.of("", new byte[0])),
                Message.keyed(DeviceId.of("007"), "k", Payload.json("1")),
                Message.timed(METER, "", Long.MIN_VALUE, Payload.of("text/plain", new byte[] {-1, 0})),
                Message.timed(METER, "", Long.MAX_VALUE, Payload.of("", new byte[] {1}))
                        .decodedAs(Payload.json("[1]")));
        Stream<Message> made = IntStream.range(0, 200)
                .mapToObj(n -> Message.timed(
                                DeviceId.of(text(random)),
                                text(random),
                                n,
                                Payload.of("text/plain", text(random).getBytes(UTF_8)))
                        .withAttributes(new Attributes(Map.of("note", text(random)))));
        return Stream.concat(chosen, made).toList();
    }

    private static String text(Random random) {
        return random.ints(1 + random.nextInt(4), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource({"all.ndjson, SQLITE", "all.csv, SQLITE", "all.csv, MARIADB"})
    void anExportImportsAsTheSameReadings(String name, StoreKind kind) throws IOException {
        List<Message> messages = awkwardMessages();
        Shell old = storeOf(messages);
        Path file = folder.resolve(name);
        Object[] where = kind.flags("--data", folder.resolve("new"));

        assertThat(old.out("export", "--output", file)).startsWith("exported 209 readings");
        new Shell(where).out("import", file, "--register");

        try (Store store = Store.at(folder.resolve("new"), kind == StoreKind.SQLITE ? null : (String) where[1]);
                Weir weir = Weir.builder(store.storage()).build()) {
            assertThat(weir.feeds().read(FeedQuery.fromStart(FeedName.READINGS)).entries())
                    .extracting(entry -> (Content.OfReading) entry.content())
                    .isEqualTo(messages.stream()
                            .map(message -> new Content.OfReading(message, MARCH))
                            .toList());
        }
        assertThat(old.out("import", file)).contains("stored 0, duplicates 209");
    }

    @Test
    void jsonOnSeveralLinesTakesOneAndIsStillRecognised() throws IOException {
        Shell weir = storeOf(List.of(Message.keyed(METER, "1", Payload.json("{\r\n\"kwh\": 1\n}\n"))));

        assertThat(weir.out("export")).hasLineCount(1).contains("\"data\":{  \"kwh\": 1 },");
        weir.out("export", "-o", folder.resolve("one.ndjson"));
        assertThat(weir.out("import", folder.resolve("one.ndjson"))).contains("stored 0, duplicates 1");
    }

    @Test
    void jsonWithHalfASurrogatePairIsExportedAsBase64AndImportsUnchanged() throws IOException {
        Shell old = storeOf(List.of(Message.keyed(METER, "1", Payload.json("\"\\ud83d\""))));
        Path file = folder.resolve("one.ndjson");
        var copy = new Shell("--data", folder.resolve("new"));

        old.out("export", "-o", file);
        copy.out("import", file, "--register");

        assertThat(copy.out("export"))
                .contains("\"data_base64\":\"Ilx1ZDgzZCI=\"")
                .isEqualTo(old.out("export"));
    }

    @Test
    void aTsvFileHasTabs() throws IOException {
        Shell weir = storeOf(List.of(Message.keyed(METER, "1", Payload.json("1"))));
        Path file = folder.resolve("all.TSV");

        weir.out("export", "-o", file);

        assertThat(file).content().startsWith("\"device\"\t\"devicetime\"\t");
        assertThat(weir.out("import", file)).contains("stored 0, duplicates 1");
    }

    @Test
    void aWorkbookOrCompressedFileIsNeitherWrittenOverNorRead() throws IOException {
        Shell weir = storeOf(List.of(Message.keyed(METER, "1", Payload.json("1"))));
        Path workbook = Files.writeString(folder.resolve("march.xlsx"), "PK");

        weir.run("export", "-o", workbook).assertFailed(2, "workbook", "use CSV");
        weir.run("import", workbook).assertFailed(2, "workbook", "use CSV");
        weir.run("export", "-o", folder.resolve("all.csv.gz")).assertFailed(2, "compressed", "pipe");

        assertThat(workbook).hasContent("PK");
    }

    @Test
    void noCellIsAFormula() throws IOException {
        Shell weir = storeOf(List.of(
                Message.keyed(DeviceId.of("=1+1"), " @SUM(A1)", Payload.of("text/plain", "-2+3".getBytes(UTF_8)))));

        assertThat(weir.out("export", "--format", "csv").lines().toList().get(1))
                .startsWith("\"'=1+1\",\"\",\"2026-03-01T00:00:00Z\",\"' @SUM(A1)\",\"text/plain\",\"'-2+3\",");
    }

    @Test
    void aFlatExportHasAColumnForEachFieldOfAnyReading() throws IOException {
        Shell weir = storeOf(List.of(
                Message.timed(METER, "", MARCH, Payload.json("{\"kwh\":-1.50,\"device\":\"=A1\"}")),
                Message.keyed(METER, "2", Payload.json("{\"gps\":{\"lat\":59.9},\"@x\":true}")),
                Message.keyed(METER, "3", Payload.of("", new byte[] {-1}))));

        assertThat(weir.out("export", "--flat")).isEqualTo("""
                device,devicetime,receivedtime,messageid,kwh,/device,/gps/lat,"'@x",datacontenttype,data,data_base64,attributes
                meter,2026-03-01T00:00:00Z,2026-03-01T00:00:00Z,,-1.50,"'=A1",,,,,,
                meter,,2026-03-01T00:00:00Z,2,,,59.9,true,,,,
                meter,,2026-03-01T00:00:00Z,3,,,,,application/octet-stream,,/w==,
                """);
        weir.run("export", "--flat", "--format", "ndjson").assertFailed(2, "--flat writes CSV");
    }

    @Test
    void aPeriodIncludesItsStartAndNotItsEnd() throws IOException {
        Shell weir = storeOf(IntStream.range(-1, 2500)
                .mapToObj(n -> Message.timed(
                        n % 2 == 0 ? METER : DeviceId.of("other"), "", MARCH + n * 1000L, Payload.json("" + n)))
                .toList());
        String end = "2026-03-01T01:40:00+01:00";

        assertThat(weir.out("export", "--from", "2026-03-01", "--to", end)).hasLineCount(2400);
        assertThat(weir.out("export", "--from", MARCH, "--to", end, "--device", "meter"))
                .hasLineCount(1200)
                .contains("\"data\":0,", "\"data\":2398,");
        weir.run("export", "--from", "last week").assertFailed(2, "--from", "is not a time");
        weir.run("export", "--from", end, "--to", "2026-03-01").assertFailed(2, "later than");
    }

    @Test
    void outputThatIsLostIsAFailure() throws IOException {
        storeOf(List.of(Message.keyed(METER, "1", Payload.json("1"))));
        Writer closed = Writer.nullWriter();
        closed.close();
        var err = new StringWriter();

        int status = Main.run(
                new String[] {"export", "--data", folder.resolve("old").toString()},
                Map.of(),
                new PrintWriter(closed),
                new PrintWriter(err));

        new Outcome(status, "", err.toString()).assertFailed(1, "cannot write");
    }

    @Test
    void readingsThatHaveLeftTheFeedAreExportedToo() throws IOException {
        var clock = new ManualClock();
        try (Store store = Store.at(folder, null);
                Weir weir = Weir.builder(store.storage()).time(clock).build()) {
            store.migrate();
            weir.devices().register(METER);
            weir.backfill(List.of(new Arrival(Message.keyed(METER, "old", Payload.json("1")), MARCH, true)));
            weir.settle();
            clock.advance(Duration.ofDays(29));
            weir.keepHouse();
            assertThat(weir.feeds().read(FeedQuery.fromStart(FeedName.READINGS)).entries())
                    .isEmpty();
        }

        assertThat(new Shell("--data", folder).out("export")).hasLineCount(1).contains("\"messageid\":\"old\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"all.ndjson", "all.csv"})
    void timesWithinOneMillisecondStayApartAndAreStillRecognised(String name) throws IOException {
        List<Message> messages = IntStream.of(0, 1, 350_000)
                .mapToObj(nanos -> Message.timed(METER, "", new DeviceTime(MARCH, nanos), Payload.json("0")))
                .toList();
        Path file = folder.resolve(name);
        storeOf(messages).out("export", "-o", file);

        assertThat(file).content().contains("T00:00:00Z", "T00:00:00.000000001Z", "T00:00:00.000350Z");
        assertThat(new Shell("--data", folder.resolve("new")).out("import", file, "--register"))
                .contains("stored 3, duplicates 0");
        try (Server server = OldStore.serve(folder.resolve("new"))) {
            messages.forEach(message -> server.weir().receive(message).join());
            server.weir()
                    .receive(messages.get(0).withDeviceTime(new DeviceTime(MARCH, 2)))
                    .join();

            assertThat(server.weir().settle())
                    .extracting(Tally::stored, Tally::duplicates)
                    .containsExactly(1L, 3L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"export.ndjson", "export.csv"})
    void anExportByTheFirstReleaseStillRecognisesResendsWithMicroseconds(String name) throws Exception {
        var old = new OldStore(StoreKind.SQLITE);
        var weir = new Shell("--data", folder);

        assertThat(weir.out("import", old.file(name), "--register")).contains("stored 21, duplicates 0");

        try (Server server = OldStore.serve(folder)) {
            old.assertResendsAreDuplicates(server);
        }
        assertThat(OldStore.withoutReceiptTimes(weir.out("export")))
                .isEqualTo(OldStore.withoutReceiptTimes(Files.readString(old.file("export.ndjson"))));
    }
}
