package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bootstrap.server.Server;
import dev.weir.client.feed.CursorStore;
import dev.weir.client.feed.FeedClient;
import dev.weir.domain.device.DeviceId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A customer's token and a monitor's, from the command that makes them to the clients that use them. */
class CustomerTokensTest {
    @TempDir
    Path data;

    private Outcome token(Object... arguments) {
        return Outcome.of(Stream.of(new Object[] {"token"}, arguments, new Object[] {"--data", data})
                .flatMap(Stream::of)
                .toArray());
    }

    @Test
    void theFeedClientGetsACustomersReadingsAndAMonitorGetsTheMetrics() throws Exception {
        try (Server server = Servers.start(data)) {
            String customer =
                    token("add", "acme", "--devices", "acme-, plant-").out().strip();
            String monitor = token("add", "prometheus", "--monitor").out().strip();
            for (String device : List.of("acme-1", "ACME-2", "acme2-1", "plant-1", "beta-1")) {
                server.weir().devices().register(DeviceId.of(device));
                assertThat(Api.of(server).postReading(device, "1", "{}")).isEqualTo(202);
            }
            server.weir().settle();
            var subjects = new ArrayList<String>();

            FeedClient.builder(server.url(), "readings")
                    .token(customer)
                    .pageSize(1)
                    .build()
                    .catchUp(
                            CursorStore.inMemory(),
                            page -> page.forEach(
                                    entry -> subjects.add(entry.subject().orElseThrow())));

            assertThat(subjects).containsExactly("acme-1", "plant-1");
            assertThat(new Api(server.url(), monitor)
                            .admin("GET", "/metrics", "")
                            .body())
                    .contains("weir_healthy");
            assertThat(token("list").out())
                    .contains("devices,latest,readings (devices acme-,plant-)", "/status,/metrics (monitor)");
            for (String nothing : List.of("", ",")) {
                token("add", "all", "--read", "readings", "--devices", nothing).assertFailed(1, "prefix is empty");
            }
        }
    }
}
