package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bootstrap.server.Server;
import dev.weir.bootstrap.store.Store;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import dev.weir.testkit.Ports;
import dev.weir.testkit.Prerequisite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private static final Pattern NAME = Pattern.compile("weir_[a-z_]*[a-z]");
    private static String scrape;

    @BeforeAll
    static void scrapeANodeThatHasWorked(@TempDir Path data) throws Exception {
        Path sources = Files.writeString(data.resolve("sources.toml"), """
                [plugs]
                subscribe = "mqtt://127.0.0.1:%d"
                topic = "tele/{device}"
                """.formatted(Ports.free()));
        try (Server server = Servers.start(
                data,
                "--sources",
                sources,
                "--roles",
                "receive,settle,feeds,bus",
                "--broker-port",
                0,
                "--publish-port",
                0,
                "--subscribe-port",
                0,
                "--publish-readings")) {
            Api api = Api.of(server);
            try (Store store = Store.at(data, null)) {
                store.storage().consumers().orElseThrow().create("billing", FeedName.READINGS, new Cursor(0, 0, 0));
            }
            api.admin("PUT", "/devices/meter-17", "");
            for (String key : List.of("1", "2", "2")) {
                api.postReading("meter-17", key, "{}");
            }
            api.postReading("stranger", "1", "{}");
            await().until(() -> api.count("backlog") == 0);
            await().until(
                            () -> api.admin("GET", "/metrics", "").body(),
                            text -> text.contains("{place=\"quarantined\"} 1.0")
                                    && text.contains("weir_source_broker_connected"));
            // The registry holds what it measures weakly.
            System.gc();
            scrape = api.admin("GET", "/metrics", "").body();
        }
    }

    @Test
    void theNumbersAreThoseOfTheWorkDone() {
        assertThat(scrape.lines())
                .contains(
                        "weir_answered_messages_total{answer=\"accepted\"} 4.0",
                        "weir_step_messages_total{step=\"store\"} 4.0",
                        "weir_ledger_messages{place=\"stored\"} 2.0",
                        "weir_ledger_messages{place=\"duplicate\"} 1.0",
                        "weir_step_batch_seconds_count{step=\"stage\"} 4",
                        "weir_bus_published_total 2.0",
                        "weir_source_broker_connected{source=\"plugs\"} 0.0",
                        "weir_warnings 0.0",
                        "weir_healthy 1.0");
    }

    @Test
    void noDeviceIsALabel() {
        assertThat(scrape).doesNotContain("meter-17", "stranger");
    }

    @Test
    void theExampleRulesUseMetricsThatExist() throws Exception {
        assertThat(namesIn(Files.readString(Path.of("../docs/examples/alerts/weir.rules.yml"))))
                .isNotEmpty()
                .isSubsetOf(namesIn(scrape));
    }

    @Test
    void theManualNamesEachMetricAndNoOther() throws Exception {
        List<String> families = namesIn(String.join(
                "\n", scrape.lines().filter(line -> line.startsWith("# TYPE")).toList()));

        assertThat(namesIn(Files.readString(Path.of("../docs/monitoring.md")))).hasSameElementsAs(families);
    }

    @Test
    void prometheusFindsNoFaultInWeirsMetrics() throws Exception {
        promtool(String.join("\n", scrape.lines().filter(NAME.asPredicate()).toList()) + "\n", "check", "metrics");
    }

    @Test
    void theExampleRulesFireOnTroubleAndOnlyThen() throws Exception {
        promtool("", "test", "rules", "src/test/resources/alerts.test.yml");
    }

    private static List<String> namesIn(String text) {
        return NAME.matcher(text).results().map(MatchResult::group).distinct().toList();
    }

    private static void promtool(String input, String... arguments) throws Exception {
        Path program = Prerequisite.program("promtool", "the checks by Prometheus", "prometheus");
        Process process = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        try (var in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
