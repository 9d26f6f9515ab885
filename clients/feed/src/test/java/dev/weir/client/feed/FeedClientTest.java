package dev.weir.client.feed;

import static dev.weir.client.feed.ScriptedServer.answer;
import static dev.weir.client.feed.ScriptedServer.begin;
import static dev.weir.client.feed.ScriptedServer.link;
import static dev.weir.client.feed.ScriptedServer.page;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedClientTest {
    private final ScriptedServer server = new ScriptedServer();
    private final CursorStore cursors = CursorStore.inMemory();
    private final List<String> seen = new ArrayList<>();
    private final FeedClientBuilder client =
            FeedClient.builder(server.url(), "orders").backoff(Duration.ofMillis(1), Duration.ofMillis(5));

    FeedClientTest() throws IOException {}

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void onlyAnEmptyPageMeansCaughtUpAndItsCursorIsSavedToo() throws Exception {
        server.willAnswer(page("c5", "c1", "c2"), page("c6", "c6"), page("c9"));

        catchUp();

        assertThat(seen).containsExactly("c1", "c2", "c6");
        assertThat(queries())
                .containsExactly("lastEventId=&timeout=0", "lastEventId=c5&timeout=0", "lastEventId=c6&timeout=0");
        assertThat(cursors.load()).contains("c9");
    }

    @Test
    void aStartAtTheEndIsSavedBeforeTheFirstWaitAndAnInterruptEndsTheWait() throws Exception {
        server.willAnswer(page("c7"));
        var following = new FutureTask<>(() -> {
            client.startAtEnd().build().follow(cursors, this::note);
            return null;
        });
        var thread = new Thread(following);
        thread.start();

        await().until(() -> server.requests.size() == 2);
        thread.interrupt();

        assertThatThrownBy(following::get).hasCauseInstanceOf(InterruptedException.class);
        assertThat(queries()).containsExactly("lastEventId=now&timeout=0", "lastEventId=c7&timeout=30000");
        assertThat(cursors.load()).contains("c7");
    }

    @Test
    void aHandlerThatFailsLeavesTheCursorBeforeItsPage() throws Exception {
        cursors.save("c1");
        server.willAnswer(page("c2", "c2"));
        var failure = new IOException("the handler's own");

        assertThatThrownBy(() -> client.build().follow(cursors, entries -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(cursors.load()).contains("c1");
    }

    static Stream<Named<HttpHandler>> passingFailures() {
        return Stream.of(
                Named.of("408", answer(408, "")),
                Named.of("429", answer(429, "", "Retry-After", "soon")),
                Named.of("a proxy's 502", answer(502, "<html>Bad Gateway</html>")),
                Named.of("half a page", answer(200, "[{\"id\":\"c2\"", "Link", link("c9"))),
                Named.of("silence", exchange -> {}),
                Named.of("a body that stalls", exchange -> begin(exchange, 200, "[")),
                Named.of("a connection that breaks", exchange -> {
                    begin(exchange, 200, "[");
                    throw new IOException("closes the connection");
                }));
    }

    @ParameterizedTest
    @MethodSource("passingFailures")
    void aFailureThatMayPassIsRetriedFromTheSameCursor(HttpHandler failure) throws Exception {
        cursors.save("c1");
        server.willAnswer(failure, page("c2", "c2"), page("c2"));
        client.answerTimeout(Duration.ofSeconds(2));

        catchUp();

        assertThat(seen).containsExactly("c2");
        assertThat(queries()).startsWith("lastEventId=c1&timeout=0", "lastEventId=c1&timeout=0");
    }

    @Test
    void theLastFailureIsThrownOnceTheRetriesAreUsedUp() {
        server.willAnswer(answer(500, ""), answer(500, ""), answer(503, "{\"detail\":\"storage\\nis down\"}"));
        client.maxRetries(2);

        assertThatThrownBy(this::catchUp).hasMessage(server.url() + "/feeds/orders answered 503: storage is down");
    }

    @ParameterizedTest
    @CsvSource({"7, 7", "999999, 3600", "-1, 0"})
    void theServersRetryAfterIsTakenUpToAnHour(String header, int seconds) {
        server.willAnswer(answer(503, "", "Retry-After", header));
        client.maxRetries(0);

        assertThatThrownBy(this::catchUp)
                .isInstanceOfSatisfying(
                        Unavailable.class, e -> assertThat(e.retryAfter()).hasSeconds(seconds));
    }

    @ParameterizedTest
    @CsvSource({"1, 100", "2, 200", "4, 800", "5, 1000", "9999999999, 1000"})
    void waitsDoubleUpToTheLongestAndComeOnTopOfWhatTheServerAsked(long failures, long ceilingMs) {
        var retries = new Retries(Duration.ofMillis(100), Duration.ofSeconds(1), Long.MAX_VALUE);
        Duration asked = Duration.ofSeconds(3);

        assertThat(Stream.generate(() -> retries.after(failures, asked))
                        .limit(50)
                        .distinct())
                .hasSizeGreaterThan(1)
                .allSatisfy(wait ->
                        assertThat(wait).isBetween(asked.plusMillis(ceilingMs / 2), asked.plusMillis(ceilingMs)));
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 302, 400, 401, 403, 404})
    void anAnswerThatWouldNotChangeIsNotRetried(int status) {
        server.willAnswer(answer(status, "<html></html>", "Location", "/login"));

        assertThatThrownBy(this::catchUp)
                .isInstanceOfSatisfying(
                        FeedException.class, e -> assertThat(e.status()).isEqualTo(status));
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aBodyThatNeverEndsIsCutOff() {
        server.willAnswer(exchange -> {
            begin(exchange, 200, "[");
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
            }
        });
        client.maxRetries(0);

        assertThatThrownBy(this::catchUp).hasMessageContaining("is over " + PageSource.MAX_PAGE_BYTES + " bytes");
    }

    @Test
    void anAddressMayHaveAPathAndFiltersAnyText() throws Exception {
        server.willAnswer(page("c1"));

        FeedClient.builder(URI.create(server.url() + "/iot/"), " orders\n")
                .subject("a b&c=é+")
                .pageSize(5)
                .build()
                .catchUp(cursors, this::note);

        assertThat(server.requests)
                .singleElement()
                .hasToString("/iot/feeds/orders?lastEventId=&timeout=0&limit=5&subject=a%20b%26c%3D%C3%A9%2B");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:8080", "ftp://127.0.0.1", "http://:s3cret@127.0.0.1", "http://127.0.0.1?s3cret"})
    void aWrongAddressIsRefusedWithoutQuotingIt(String address) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FeedClient.builder(URI.create(address), "orders"))
                .withMessage("the server's address must look like http[s]://HOST[:PORT][/PATH]");
    }

    @Test
    void aWrongSettingIsRefusedAtOnce() {
        assertThatIllegalArgumentException().isThrownBy(() -> client.token("a\nb"));
        assertThatIllegalArgumentException().isThrownBy(() -> client.subject(""));
        assertThatIllegalArgumentException().isThrownBy(() -> client.pageSize(1001));
        assertThatIllegalArgumentException().isThrownBy(() -> client.longPoll(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> client.backoff(Duration.ofHours(2), Duration.ofHours(1)));
    }

    private void catchUp() throws Exception {
        client.build().catchUp(cursors, this::note);
    }

    private void note(List<FeedEntry> entries) {
        entries.forEach(entry -> seen.add(entry.id()));
    }

    private List<String> queries() {
        return server.requests.stream().map(URI::getRawQuery).toList();
    }
}
