package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.bootstrap.server.Server;
import dev.weir.testkit.Folders;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Backs up and restores as docs/operating.md says, with no other command. */
class RestoreTest {

    private static final List<String> FEEDS = List.of("readings", "latest", "devices", "orders", "stock");

    @TempDir
    Path folder;

    private Path data;
    private Object[] flags;

    @BeforeEach
    void chooseTheFolder() {
        data = folder.resolve("data");
    }

    private void backUp() throws Exception {
        if (flags.length == 0) {
            new Shell("--data", data).out("backup", folder.resolve("backup"));
        } else {
            new DatabaseTools((String) flags[1]).dump(folder.resolve("backup"));
        }
    }

    private void restore() throws Exception {
        if (flags.length == 0) {
            Folders.delete(data);
            Files.move(folder.resolve("backup"), data);
        } else {
            new DatabaseTools((String) flags[1]).restore(folder.resolve("backup"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCursorFromAfterTheBackupIsGoneAndOneFromBeforeItGoesOn(StoreKind kind) throws Exception {
        flags = kind.flags();
        List<String> before;
        List<String> after;
        try (Server server = OldStore.serve(data, flags)) {
            Api api = Api.of(server);
            api.admin("PUT", "/feeds/orders", "{\"kind\": \"event\"}");
            api.admin("PUT", "/feeds/stock", "{\"kind\": \"state\"}");
            addToEachFeed(server, "kept", 2);
            before = bookmarks(api);
            backUp();
            addToEachFeed(server, "lost", 5);
            after = bookmarks(api);
        }

        restore();

        try (Server server = OldStore.serve(data, flags)) {
            Api api = Api.of(server);
            assertGone(api, after);
            List<String> sent = addToEachFeed(server, "new", 7);
            assertGone(api, after);
            for (String path : before) {
                assertThat(api.get(path).findValuesAsText("subject"))
                        .as(path)
                        .containsExactlyInAnyOrderElementsOf(sent);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aStoreOfTheFirstReleaseIsUpgradedCopiedToAServerRestoredAndExportedWhole(StoreKind kind) throws Exception {
        var old = new OldStore(StoreKind.SQLITE);
        old.install(data);
        var weir = new Shell("--data", data);
        flags = kind.flags();

        weir.out("migrate");
        weir.out("copy", "--to-db", flags[1]);
        List<String> after;
        try (Server server = OldStore.serve(data, flags)) {
            backUp();
            OldStore.settle(server);
            after = bookmarks(Api.of(server)).stream()
                    .filter(path -> path.startsWith("/feeds/readings"))
                    .toList();
        }
        restore();

        try (Server server = OldStore.serve(data, flags)) {
            Api api = Api.of(server);
            old.assertAsSaved(api);
            OldStore.settle(server);
            old.assertSettled(api);
            old.assertCursorsGoOn(api);
            old.assertResendsAreDuplicates(server);
            assertGone(api, after);
        }
        assertThat(weir.out("export", "--db", flags[1])).isEqualTo(Files.readString(old.file("export.ndjson")));
    }

    /** Returns the new entries' subjects. */
    private static List<String> addToEachFeed(Server server, String name, int entries) throws Exception {
        Api api = Api.of(server);
        List<String> subjects =
                IntStream.range(0, entries).mapToObj(n -> name + n).toList();
        for (String subject : subjects) {
            api.admin("PUT", "/devices/" + subject, "");
            assertThat(api.postReading(subject, "1", "{}")).isEqualTo(202);
            String event = """
                    {"specversion": "1.0", "source": "shop", "id": "%1$s", "type": "changed", "subject": "%1$s"}""";
            api.admin("POST", "/feeds/orders", event.formatted(subject));
            api.admin("POST", "/feeds/stock", event.formatted(subject));
        }
        OldStore.settle(server);
        return subjects;
    }

    /** Returns each way in which a reader that has caught up would go on: by its last entry's id, and by its next link. */
    private static List<String> bookmarks(Api api) throws Exception {
        var paths = new ArrayList<String>();
        for (String feed : FEEDS) {
            JsonNode entries = api.get("/feeds/" + feed);
            paths.add("/feeds/" + feed + "?lastEventId="
                    + entries.get(entries.size() - 1).required("id").asText());
            paths.add(URI.create("/feeds/")
                    .resolve(FeedReads.next(new FeedReads(api).fetch(feed + "?lastEventId=now")))
                    .toString());
        }
        return paths;
    }

    private static void assertGone(Api api, List<String> bookmarks) throws Exception {
        for (String path : bookmarks) {
            assertThat(api.admin("GET", path, "").statusCode()).as(path).isEqualTo(410);
        }
    }
}
