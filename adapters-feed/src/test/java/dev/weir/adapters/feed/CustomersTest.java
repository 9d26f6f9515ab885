package dev.weir.adapters.feed;

import static dev.weir.adapters.feed.Node.assertProblem;
import static dev.weir.adapters.feed.Node.header;
import static dev.weir.adapters.feed.Node.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DevicePrefixes;
import dev.weir.domain.failure.DamagedStoreException;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Scope;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Sender;
import dev.weir.testkit.fault.Fault;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tokens that are confined to device prefixes, on each way out. */
class CustomersTest {
    private static final String AUTHORIZATION = "Authorization";
    private static final List<String> FEEDS = List.of("readings", "latest", "devices");
    // Each pair would be confused by LIKE, by a collation, or by a prefix that is cut short.
    private static final List<List<String>> PREFIXES = List.of(
            List.of("acme/", "acme2/"),
            List.of("a_c/", "abc/"),
            List.of("Caf\u00e9 ", "caf\u00e9 "),
            List.of("%", "5%"));

    @AutoClose
    private final Node node = new Node();

    private int readings;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void onEachRouteEachCustomerGetsAllOfItsOwnAndNoByteOfTheOthers(int seed) throws Exception {
        var random = new Random(seed);
        List<Customer> customers = List.of(
                new Customer(PREFIXES.get(seed).get(0), "zebra", "quail"),
                new Customer(PREFIXES.get(seed).get(1), "quail", "zebra"));
        for (int round = 0; round < 12; round++) {
            Customer sender = customers.get(round < 2 ? round : random.nextInt(2));
            send(sender.device(random.nextInt(4)), sender.mark, 1 + random.nextInt(50));
        }
        for (Customer customer : customers) {
            send(customer.device(9), customer.mark, 1);
            awaitLatest();
            node.weir.devices().erase(customer.device(9));
        }
        Node.until(() -> node.weir.devices().pendingErasures() == 0);

        for (Customer customer : customers) {
            for (String feed : FEEDS) {
                customer.readsExactlyItsOwn(feed, 5 + random.nextInt(60));
            }
            customer.get(node.uri("/feeds"));
            Customer other = customers.get(1 - customers.indexOf(customer));
            for (int n = 0; n < 4; n++) {
                String own = "/devices/-/readings?id=" + encoded(customer.device(n));
                assertThat(customer.poll(own)).isEqualTo(node.readAll(own));
                assertThat(customer.poll("/feeds/readings?subject=" + encoded(customer.device(n))))
                        .containsExactlyInAnyOrderElementsOf(node.readAll(own));
                for (String feed : FEEDS) {
                    String foreign = "/feeds/" + feed + "?subject=" + encoded(other.device(n));
                    assertThat(node.get(foreign, AUTHORIZATION, customer.bearer).body())
                            .isEqualTo("[]");
                }
            }
        }
    }

    @Test
    void readersThatShareATailAreEachWokenOnlyByTheirOwn() throws Exception {
        var acme = new Customer("acme/", "zebra", "quail");
        var beta = new Customer("beta/", "quail", "zebra");
        String waiting = "/feeds/readings?timeout=100000";
        var acmePoll = node.ask(waiting, AUTHORIZATION, acme.bearer);
        var betaPoll = node.ask(waiting, AUTHORIZATION, beta.bearer);
        var adminPoll = node.ask(waiting);
        try (var stream = new Listener(node.uri("/feeds/readings?lastEventId=now"), AUTHORIZATION, acme.bearer)) {
            node.awaitWaiting(4);

            send(beta.device(1), beta.mark, 1);

            assertThat(subjects(betaPoll.join())).containsExactly("beta/quail1");
            assertThat(subjects(adminPoll.join())).containsExactly("beta/quail1");
            assertThat(node.weir.feeds().waiting()).isEqualTo(2);

            send(acme.device(1), acme.mark, 1);

            assertThat(subjects(acmePoll.join())).containsExactly("acme/zebra1");
            assertThat(stream.entries(1).get(0).get("subject").asText()).isEqualTo("acme/zebra1");
            node.weir.tokens().revoke(acme.mark);
            stream.assertEndsWith(401, "revoked");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"readings?", "series?field=&"})
    void aForeignDeviceIsRefusedAlikeWhetherOrNotItExists(String route) {
        var acme = new Customer("acme/", "zebra", "quail");
        String path = "/devices/-/" + route + "id=beta/1";
        var absent = node.get(path, AUTHORIZATION, acme.bearer);
        send(DeviceId.of("beta/1"), "quail", 1);

        var present = node.get(path, AUTHORIZATION, acme.bearer);

        assertProblem(present, 403, "may not read the history");
        assertThat(present.body()).isEqualTo(absent.body());
        assertProblem(
                node.get(path, AUTHORIZATION, acme.bearer, "Accept", "text/csv"), 403, "may not read the history");
        assertThat(node.get("/devices/-/" + route + "id=acme/1", AUTHORIZATION, acme.bearer, "Accept", "text/csv")
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void noCacheCanGiveOneCustomersPageToAnother() {
        var acme = new Customer("acme/", "zebra", "quail");
        var beta = new Customer("beta/", "quail", "zebra");
        send(acme.device(1), acme.mark, 2);
        send(beta.device(1), beta.mark, 2);

        for (String path : List.of("/feeds/readings?limit=1", "/feeds/readings.atom")) {
            var first = acme.get(node.uri(path));
            var second = node.get(path, AUTHORIZATION, beta.bearer, "If-None-Match", header(first, "ETag"));

            assertThat(header(first, "Cache-Control")).startsWith("private");
            assertThat(header(first, "Vary").split(", ")).contains(AUTHORIZATION, "Weir-Authorization", "Cookie");
            assertThat(second.body()).contains("quail").doesNotContain("zebra");
        }
    }

    @Test
    void onlyTheAdminIsToldWhatIsDamaged() {
        var acme = new Customer("acme/", "zebra", "quail");
        node.storage.always("history", call -> {
            throw new DamagedStoreException("a reading of beta/quail1 cannot be read", null);
        });
        String path = "/devices/-/readings?id=acme/1";

        assertThat(json(node.get(path, AUTHORIZATION, acme.bearer))
                        .get("detail")
                        .asText())
                .isEqualTo("the store is damaged");
        assertProblem(node.get(path), 500, "beta/quail1");
    }

    @Test
    void aCustomerReadsOnlyTheFeedsThatAreNamedAndAUsersFeedWhole() {
        var scope = new Scope(Set.of(Node.ORDERS, FeedName.LATEST), Set.of(), DevicePrefixes.of("acme/"), false);
        String bearer = "Bearer " + node.weir.tokens().issue("acme", scope).secret();
        node.order(1, 2);

        assertThat(Node.originIds(node.get("/feeds/orders", AUTHORIZATION, bearer)))
                .containsExactly("1", "2");
        assertProblem(node.get("/feeds/readings", AUTHORIZATION, bearer), 403, "may not read readings");
        assertProblem(node.get("/feeds/customers", AUTHORIZATION, bearer), 403, "may not read customers");
    }

    @Test
    void aLongSearchIsA503ThatTheSameRequestGoesOnWith() {
        var acme = new Customer("acme/", "zebra", "quail");
        registerOthers(2500);
        node.weir.devices().register(acme.device(1));
        var slowReads = new AtomicInteger(1);
        node.storage.always("registry.changesAfter", Fault.before(() -> {
            if (slowReads.getAndDecrement() > 0) {
                node.clock.advance(Duration.ofSeconds(5));
            }
        }));

        var unfinished = node.get("/feeds/devices", AUTHORIZATION, acme.bearer);

        assertProblem(unfinished, 503, "the same request goes on");
        assertThat(header(unfinished, "Retry-After")).isEqualTo("1");
        assertThat(subjects(acme.get(node.uri("/feeds/devices")))).containsExactly("acme/zebra1");
    }

    @Test
    void anAtomDocumentThatFindsOnlyOthersEntriesLinksToWhereItStopped() {
        var acme = new Customer("acme/", "zebra", "quail");
        node.weir.devices().register(acme.device(1));
        registerOthers(51_000);

        assertThat(acme.get(node.uri("/feeds/devices.atom")).body())
                .contains("prev-archive")
                .doesNotContain("zebra");
        assertThat(acme.atom("devices")).contains("acme/zebra1");
    }

    private void registerOthers(int count) {
        node.storage
                .registry()
                .registerAbsent(
                        IntStream.range(0, count)
                                .mapToObj(n -> Device.plain(DeviceId.of("quail" + n), 0))
                                .toList(),
                        0);
    }

    private void send(DeviceId device, String mark, int count) {
        List<Message> messages = Stream.generate(() -> ++readings)
                .limit(count)
                .map(n -> Message.timed(device, "" + n, n, Payload.json("\"" + mark + n + "\"")))
                .toList();
        assertThat(node.weir
                        .reception()
                        .receive(Sender.of(device, ""), messages)
                        .join())
                .isInstanceOf(Receipt.Accepted.class);
        node.weir.settle();
    }

    private void awaitLatest() {
        Node.until(() -> node.storage.latest().cursor()
                == node.weir.feeds().describe(FeedName.READINGS).lastPosition());
    }

    private static List<String> subjects(HttpResponse<String> page) {
        return json(page).findValuesAsText("subject");
    }

    private static String encoded(DeviceId device) {
        return URLEncoder.encode(device.value(), UTF_8).replace("+", "%20");
    }

    /** Its mark is in each of its ids and payloads, and each answer that it gets is searched for the other's. */
    private final class Customer {
        private static final Pattern PREVIOUS = Pattern.compile("rel=\"prev-archive\"[^>]* href=\"([^\"]+)\"");

        final String prefix;
        final String mark;
        final String foreignMark;
        final String bearer;

        Customer(String prefix, String mark, String foreignMark) {
            this.prefix = prefix;
            this.mark = mark;
            this.foreignMark = foreignMark;
            this.bearer = "Bearer "
                    + node.weir.tokens().issue(mark, Scope.ofDevices(prefix)).secret();
        }

        DeviceId device(int number) {
            return DeviceId.of(prefix + mark + number);
        }

        void readsExactlyItsOwn(String feed, int limit) throws Exception {
            String path = "/feeds/" + feed + "?limit=" + limit;
            List<JsonNode> own = node.readAll("/feeds/" + feed).stream()
                    .filter(entry -> entry.get("subject").asText().contains(mark))
                    .toList();
            assertThat(own).isNotEmpty();
            assertThat(own.stream().filter(entry -> entry.has("method"))).hasSize(feed.equals("readings") ? 0 : 1);

            assertThat(poll(path)).isEqualTo(own);
            assertThat(poll(path + "&timeout=1")).isEqualTo(own);
            assertThat(poll(path + "&type=" + own.get(0).get("type").asText())).isEqualTo(own);
            try (var stream = new Listener(node.uri(path), AUTHORIZATION, bearer)) {
                assertThat(stream.entries(own.size())).isEqualTo(own);
            }
            assertThat(atom(feed))
                    .contains(
                            own.stream().map(entry -> entry.get("id").asText()).toList());
        }

        List<JsonNode> poll(String path) {
            var entries = new ArrayList<JsonNode>();
            for (var page = get(node.uri(path)); !page.body().equals("[]"); page = get(Node.next(page))) {
                json(page).forEach(entries::add);
            }
            return entries;
        }

        /** Returns the subscription document and each archive. */
        String atom(String feed) {
            var all = new StringBuilder();
            for (URI next = node.uri("/feeds/" + feed + ".atom"); next != null; ) {
                String document = get(next).body();
                all.append(document);
                Matcher previous = PREVIOUS.matcher(document);
                next = previous.find() ? next.resolve(previous.group(1)) : null;
            }
            return all.toString();
        }

        HttpResponse<String> get(URI uri) {
            HttpResponse<String> answer = Node.HTTP
                    .sendAsync(Node.request(uri, AUTHORIZATION, bearer).build(), HttpResponse.BodyHandlers.ofString())
                    .join();
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            assertThat(answer.headers().map() + answer.body()).doesNotContain(foreignMark);
            return answer;
        }
    }
}
