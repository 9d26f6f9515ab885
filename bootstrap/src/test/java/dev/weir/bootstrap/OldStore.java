package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.bootstrap.server.Server;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * A store that Weir 0.1.0 wrote, and what 0.1.0 answered about it. {@code release-0.1.0/make.py} tells what is in it. The
 * answers under "saved" are of the store as it is kept, and those under "settled" are from after its backlog was settled.
 */
final class OldStore {

    private final StoreKind kind;
    private final Path files;
    private final JsonNode answers;

    OldStore(StoreKind kind) throws IOException {
        this.kind = kind;
        files = Page.ROOT.resolve(
                "bootstrap/src/test/resources/release-0.1.0/" + kind.name().toLowerCase(Locale.ROOT));
        answers = new ObjectMapper().readTree(file("answers.json").toFile());
        // 0.1.0 let a staged reading from March replace one that has no device time and was received in December.
        latestOf("native", "settled").removeAll().setAll(latestOf("native", "saved"));
    }

    private ObjectNode latestOf(String device, String moment) {
        return (ObjectNode) answer(moment)
                .required("/feeds/latest")
                .valueStream()
                .filter(entry -> entry.required("subject").asText().equals(device))
                .findFirst()
                .orElseThrow();
    }

    Path file(String name) {
        return files.resolve(name);
    }

    JsonNode answer(String name) {
        return answers.required(name);
    }

    /** Puts the store in the data folder or in a new database, and returns the other flags that select it. */
    Object[] install(Path data) throws Exception {
        Files.createDirectories(data);
        Object[] flags = kind.flags();
        if (kind == StoreKind.SQLITE) {
            unpack("weir.db", data);
            unpack("staging.db", data);
        } else {
            new DatabaseTools((String) flags[1]).restore(unpack("weir.sql", data));
        }
        return flags;
    }

    private Path unpack(String name, Path folder) throws IOException {
        try (var packed = new GZIPInputStream(Files.newInputStream(file(name + ".gz")))) {
            Files.copy(packed, folder.resolve(name));
        }
        return folder.resolve(name);
    }

    /** Starts a server that settles only when it is told to. */
    static Server serve(Path data, Object... flags) throws IOException {
        return Servers.start(
                data,
                Stream.concat(Stream.of("--roles", "receive,feeds"), Arrays.stream(flags))
                        .toArray());
    }

    static void settle(Server server) {
        server.weir().settle();
        server.weir().keepHouse();
    }

    void assertAsSaved(Api api) throws Exception {
        // A cursor between entries may be written in another way. An entry's id may not.
        assertAnswers(api, "saved", "activity", "end");
    }

    void assertSettled(Api api) throws Exception {
        // What was settled just now has another id and time than when 0.1.0 settled it.
        assertAnswers(api, "settled", "activity", "id", "time");
    }

    private void assertAnswers(Api api, String moment, String... ignored) throws Exception {
        for (Map.Entry<String, JsonNode> answer : answer(moment).properties()) {
            String path = answer.getKey();
            ArrayNode expected = answer.getValue().deepCopy();
            if (moment.equals("saved") && path.endsWith("/readings")) {
                // 0.1.0 went on serving an erased device's readings until their sweep.
                expected.removeIf(entry -> entry.path("subject").asText().equals("erased"));
            }
            expected.forEach(item -> ((ObjectNode) item).remove(List.of(ignored)));
            Set<String> fields = new HashSet<>();
            expected.forEach(item -> item.fieldNames().forEachRemaining(fields::add));
            JsonNode actual = api.get(path);
            actual.forEach(item -> dropNewFields(item, fields, expected.findValue("data")));
            if (path.matches("/devices/.*/readings|/feeds/latest")) {
                // 0.1.0 gave the readings of one device time in no useful order.
                assertThat(actual).as(path).containsExactlyInAnyOrderElementsOf(expected);
            } else {
                assertThat(actual).as(path).containsExactlyElementsOf(expected);
            }
        }
        JsonNode totals = answer(moment + "Totals");
        assertThat(((ObjectNode) api.get("/status")).retain(namesIn(totals))).isEqualTo(totals);
    }

    /** An answer may have gained fields, and so may a device in the feed of devices. */
    private static void dropNewFields(JsonNode item, Set<String> known, JsonNode knownData) {
        ((ObjectNode) item).retain(known);
        if (item.path("type").asText().equals("weir.device") && item.get("data") instanceof ObjectNode device) {
            device.retain(namesIn(knownData));
        }
    }

    private static List<String> namesIn(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }

    /** Sends again what the devices sent, byte for byte, and requires each message to be a duplicate. */
    void assertResendsAreDuplicates(Server server) throws Exception {
        Api api = Api.of(server);
        long stored = api.count("stored");
        long duplicates = api.count("duplicates");
        for (JsonNode sent : answer("resends")) {
            byte[] bytes = HexFormat.of().parseHex(sent.required("hex").asText());
            if (sent.has("path")) {
                post(api, sent, bytes);
            } else {
                sendFrames(server, bytes, sent.required("answerBytes").asInt());
            }
        }
        server.weir().settle();
        assertThat(api.count("stored")).isEqualTo(stored);
        assertThat(api.count("duplicates"))
                .isEqualTo(duplicates + answer("resends").size());
    }

    private static void post(Api api, JsonNode sent, byte[] body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(api.url() + sent.required("path").asText()))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        sent.required("headers")
                .properties()
                .forEach(header ->
                        request.header(header.getKey(), header.getValue().asText()));
        HttpResponse<String> answer = api.client().send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
    }

    private static void sendFrames(Server server, byte[] frames, int answerBytes) throws IOException {
        try (var socket = new Socket()) {
            socket.connect(server.devicePorts().get(0).address());
            socket.getOutputStream().write(frames);
            assertThat(socket.getInputStream().readNBytes(answerBytes)).hasSize(answerBytes);
        }
    }

    /** Reads on from the id of each entry, and from the end of each feed, that a reader saved under 0.1.0. */
    void assertCursorsGoOn(Api api) throws Exception {
        for (JsonNode feed : answer("saved").required("/feeds")) {
            String path = "/feeds/" + feed.required("name").asText();
            List<String> now = ids(api.get(path));
            var cursors = new ArrayList<>(ids(answer("saved").required(path)));
            cursors.add(feed.required("end").asText());
            for (String cursor : cursors) {
                assertThat(ids(api.get(path + "?lastEventId=" + cursor)))
                        .as("%s after %s", path, cursor)
                        .isEqualTo(now.stream()
                                .filter(id -> id.compareTo(cursor) > 0)
                                .toList());
            }
        }
    }

    static List<String> ids(JsonNode entries) {
        var ids = new ArrayList<String>();
        entries.forEach(entry -> ids.add(entry.required("id").asText()));
        return ids;
    }

    /** An import brings a time of receipt that is ahead of the clock back to now. */
    static String withoutReceiptTimes(String export) {
        return export.replaceAll("\"receivedtime\":\"[^\"]*\"", "");
    }
}
