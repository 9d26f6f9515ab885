package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testkit.Ports;
import dev.weir.testkit.Prerequisite;
import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the manual's pages from top to bottom. Each command is a JVM, so .ci/manual runs all but the README. */
class ManualTest {
    // These build, install or run until stopped. .ci/run and the examples' own tests cover them.
    private static final Pattern NOT_HERE = Pattern.compile("(?m)^mvn |weir demo|weir\\.jar");

    @TempDir
    Path folder;

    private Terminal terminal;

    @BeforeEach
    void openATerminal() throws IOException {
        terminal = new Terminal(folder);
    }

    @AfterEach
    void closeIt() {
        if (terminal != null) {
            terminal.close();
        }
    }

    private void follow(String page, String... headings) throws Exception {
        List<Page.Block> blocks = new Page(page)
                .blocks("sh", "console").stream()
                        .filter(block ->
                                headings.length == 0 || List.of(headings).contains(block.heading()))
                        .filter(block -> !NOT_HERE.matcher(block.text()).find())
                        .toList();
        assertThat(blocks).as(page).isNotEmpty();
        for (Page.Block block : blocks) {
            terminal.follow(block);
        }
    }

    private List<String> awaitReadings() throws Exception {
        return terminal.api().get("/feeds/readings?timeout=30000").findValuesAsText("subject");
    }

    @Test
    void theReadmeStoresItsReadingOnce() throws Exception {
        Prerequisite.program("mosquitto_pub", "the README's commands", "mosquitto-clients");
        terminal.replace("(?<=-p |-port )1883", String.valueOf(Ports.free()));
        follow("README.md");

        await().until(() -> terminal.api().count("duplicates") == 1);
        assertThat(awaitReadings()).containsExactly("meter-17");
    }

    @Test
    @Tag("manual")
    void theCommandsPrintWhatTheirPageShows() throws Exception {
        follow("docs/configuration.md");
        assertThat(terminal.api().postReading("stranger", "1", "{}")).isEqualTo(403);

        terminal.type("weir serve");
        follow("docs/cli.md");
    }

    @Test
    @Tag("manual")
    void thePagesOnProtocolsAndFeedsWorkOnOneServer() throws Exception {
        Prerequisite.program("python3", "the manual's Python device", "python3");
        terminal.type("weir serve");
        terminal.type("WEIR_ADMIN_TOKEN=$(cat weir-data/admin-token)");

        for (String page : List.of("http-api", "device-protocols", "feeds", "feed-client")) {
            follow("docs/" + page + ".md");
        }

        assertThat(awaitReadings()).containsExactly("meter-17", "meter-17");
        assertThat(terminal.api().get("/feeds/orders").findValuesAsText("originsource"))
                .containsExactly("shop");

        follow("docs/tokens.md");
        follow("docs/history.md");
    }

    @Test
    @Tag("manual")
    void theEmbeddedStoreIsRestoredAndMovedAsThePageSays() throws Exception {
        follow("docs/operating.md", "", "When it is slow", "Settling from cron");

        restore("The embedded store");
        terminal.follow(stepsOf("The embedded store").get(2));
        String token = terminal.api().adminToken();

        follow("docs/operating.md", "Moving to another store");

        assertThat(new Api(terminal.api().url(), token).get("/feeds/readings").findValuesAsText("messageid"))
                .containsExactly("before", "after");
    }

    @Test
    @Tag("manual")
    void mariaDbIsRestoredAsThePageSays() throws Exception {
        Prerequisite.program("mariadb-dump", "restoring MariaDB", "mariadb-client");
        String url = MariaDbServer.shared().newDatabase();
        terminal.set("WEIR_DB", url);
        terminal.replace(
                "(?m)^mariadb\\S*",
                "$0 --no-defaults -h 127.0.0.1 -u root -P "
                        + MariaDbServer.shared().port());
        terminal.replace("(?<= )weir(?=[;']| [<>])", url.replaceAll(".*/|\\?.*", ""));
        terminal.type("weir serve");

        restore("MariaDB");
    }

    @Test
    @Tag("manual")
    void postgreSqlIsRestoredAsThePageSays() throws Exception {
        PostgreSqlServer database = PostgreSqlServer.shared();
        String url = database.newDatabase();
        terminal.set("WEIR_DB", url);
        terminal.set("PGHOST", "127.0.0.1");
        terminal.set("PGPORT", String.valueOf(database.port()));
        terminal.set("PGUSER", "postgres");
        terminal.replace("(?m)^pg_", PostgreSqlServer.program("pg_dump").getParent() + "/pg_");
        terminal.replace("--dbname=weir", "--dbname=" + url.replaceAll(".*/|\\?.*", ""));
        terminal.type("weir serve");

        restore("PostgreSQL");
    }

    /** Sends one reading before the section's backup, and one between that and its restore. */
    private void restore(String heading) throws Exception {
        List<Page.Block> steps = stepsOf(heading);
        Api api = terminal.api();
        api.admin("PUT", "/devices/meter", "");
        api.postReading("meter", "before", "{}");
        String cursor =
                api.get("/feeds/readings?timeout=30000").get(0).path("id").asText();
        terminal.follow(steps.get(0));
        assertThat(api.postReading("meter", "after", "{}")).isEqualTo(202);
        String lostCursor = api.get("/feeds/readings?timeout=30000&lastEventId=" + cursor)
                .get(0)
                .path("id")
                .asText();

        terminal.follow(steps.get(1));

        assertThat(api.postReading("meter", "before", "{}")).isEqualTo(202);
        assertThat(api.get("/feeds/readings").findValuesAsText("messageid")).containsExactly("before");
        assertThat(api.get("/feeds/readings?lastEventId=" + cursor)).isEmpty();
        assertThat(api.admin("GET", "/feeds/readings?lastEventId=" + lostCursor, "")
                        .statusCode())
                .isEqualTo(410);
    }

    private static List<Page.Block> stepsOf(String heading) {
        return new Page("docs/operating.md")
                .blocks("sh", "console").stream()
                        .filter(block -> block.heading().equals(heading))
                        .toList();
    }
}
