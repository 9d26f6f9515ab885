package dev.weir.adapters.feed;

import static dev.weir.adapters.feed.Node.assertProblem;
import static dev.weir.adapters.feed.Node.header;
import static dev.weir.adapters.feed.Node.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.domain.feed.ConsumerToken;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
    private static final String AUTHORIZATION = "Authorization";
    private static final String APP = "https://app.example";

    private final Node node = new Node(routes -> routes.allowOrigins(List.of(" HTTPS://App.example:443/")));

    @AfterEach
    void stop() {
        node.close();
    }

    private String issue(String body) {
        var answer = node.send("POST", "/tokens", body);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(201);
        return json(answer).get("secret").asText();
    }

    @Test
    void aSecretIsShownOnceAndWorksAsBearerBasicAndParameter() {
        String secret = issue("{\"name\":\"web\",\"read\":[\"orders\",\"latest\"]}");
        String basic = Base64.getEncoder().encodeToString(("any:" + secret).getBytes(UTF_8));

        assertThat(json(node.get("/tokens"))).isEqualTo(json("""
                [{"name":"web","read":["latest","orders"],"append":[],"createdAt":"2026-03-01T10:00:00Z"}]"""));
        assertThat(node.get("/feeds/orders", AUTHORIZATION, "bearer " + secret).body())
                .isEqualTo("[]");
        assertThat(node.get("/feeds/orders", AUTHORIZATION, "Basic " + basic).body())
                .isEqualTo("[]");
        var inAddress = node.get("/feeds/orders?access_token=" + secret, AUTHORIZATION, "");
        assertThat(inAddress.body()).isEqualTo("[]");
        assertThat(inAddress.headers().toString()).doesNotContain(secret);
        assertThat(node.get("/feeds/orders.atom?access_token=" + secret).body()).doesNotContain(secret);
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /feeds/orders, 200",
        "GET, /feeds/orders.atom, 200",
        "POST, /feeds/customers, 200",
        "GET, /feeds/customers, 403",
        "GET, /feeds/customers.atom, 403",
        "GET, /feeds/absent, 403",
        "POST, /feeds/orders, 403",
        "PUT, /feeds/orders, 403",
        "POST, /feeds/customers/compact, 403",
        "GET, /tokens, 403",
        "POST, /tokens, 403",
        "DELETE, /tokens/shop, 403",
        "GET, /devices/m/readings, 403"
    })
    void aTokenMayDoWhatItNamesAndNoTokenMayDoNothing(String method, String path, int status) {
        String secret = issue("{\"name\":\"shop\",\"read\":\"orders\",\"append\":[\"customers\"]}");
        String body = method.equals("POST") && !path.endsWith("compact") ? "[]" : "";

        assertThat(node.send(method, path, body, AUTHORIZATION, "Bearer " + secret)
                        .statusCode())
                .isEqualTo(status);
        assertProblem(node.send(method, path, body, AUTHORIZATION, ""), 401, "a token is needed");
    }

    @Test
    void customersAndMonitorsAreListedWithWhatTheyMayRead() {
        issue("{\"name\":\"acme\",\"devices\":[\"ttn/acme-\",\"acme/\"]}");
        issue("{\"name\":\"prometheus\",\"monitor\":true}");

        assertThat(json(node.get("/tokens"))).isEqualTo(json("""
                [{"name":"acme","read":["devices","latest","readings"],"append":[],"devices":["acme/","ttn/acme-"],
                  "createdAt":"2026-03-01T10:00:00Z"},
                 {"name":"prometheus","read":[],"append":[],"monitor":true,"createdAt":"2026-03-01T10:00:00Z"}]"""));
    }

    @Test
    void aMonitorTokenOpensNoneOfTheseRoutes() {
        String monitor = "Bearer " + issue("{\"name\":\"prometheus\",\"monitor\":true}");

        for (String path :
                List.of("/feeds", "/feeds/readings", "/feeds/latest.atom", "/devices/m/readings", "/tokens")) {
            assertProblem(node.get(path, AUTHORIZATION, monitor), 403, "\"prometheus\" may not");
        }
    }

    @Test
    void aConsumerSeesOnlyItsOwnFeedsListed() {
        var list = node.get("/feeds", AUTHORIZATION, "Bearer " + node.token("web", Node.ORDERS));

        assertThat(json(list).findValuesAsText("name")).containsExactly("orders");
    }

    @Test
    void aWrongTokenIsRefusedAndNotRepeated() {
        String unknown = ConsumerToken.newSecret();
        var wrong = node.get("/feeds/orders?access_token=" + unknown, AUTHORIZATION, "");

        assertProblem(wrong, 401, "wrong");
        assertThat(wrong.body()).doesNotContain(unknown);
        assertThat(wrong.headers().allValues("WWW-Authenticate")).hasSize(2);
        var guess = node.get("/feeds/orders", AUTHORIZATION, "Bearer guess");
        assertProblem(guess, 401, "wrong");
        // Offered Basic, a browser would prompt for a password over the page that asked.
        assertThat(guess.headers().allValues("WWW-Authenticate")).containsExactly("Bearer realm=\"weir\"");
        assertProblem(node.get("/feeds/orders", AUTHORIZATION, "Basic ?"), 401, "Base64");
        assertProblem(node.get("/feeds/orders?access_token=" + Node.ADMIN), 401, "only a consumer token");
        assertProblem(node.send("POST", "/feeds/orders?access_token=" + unknown, "[]"), 401, "only for reading");
    }

    @Test
    void revokingATokenEndsWhatItHasOpenAndNothingElse() throws Exception {
        String secret = node.token("web", Node.ORDERS);
        var poll = node.ask("/feeds/orders?timeout=100000&access_token=" + secret);
        try (var revoked = new Listener(node.uri("/feeds/orders?access_token=" + secret));
                var other = new Listener(node.uri("/feeds/orders?access_token=" + node.token("b", Node.ORDERS)))) {
            node.awaitWaiting(3);

            assertThat(node.send("DELETE", "/tokens/web", "").statusCode()).isEqualTo(204);
            node.order(1, 1);

            revoked.assertEndsWith(401, "revoked");
            assertProblem(poll.join(), 401, "revoked");
            assertProblem(node.get("/feeds/orders?access_token=" + secret), 401, "revoked");
            assertThat(Node.originIds(other.entries(1))).containsExactly("1");
            assertProblem(node.send("DELETE", "/tokens/web", ""), 404, "\"web\"");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"name":"taken","read":["orders"]}  | 409 | already
            {"name":"a b","read":["orders"]}    | 400 | not a token name
            {"name":"a"}                        | 400 | from 1 to 100 feeds
            {"name":"a","read":["odrers"]}      | 404 | odrers
            {"name":"a","read":[1]}             | 400 | array of strings
            {"name":"a","append":["latest"]}    | 400 | fills it itself
            {"name":"a","devices":[]}           | 400 | from 1 to 100 prefixes
            {"name":"a","read":["latest"],"devices":null}  | 400 | from 1 to 100 prefixes
            {"name":"a","devices":["acme/",""]} | 400 | prefix is empty
            {"name":"a","monitor":"yes"}        | 400 | true or false
            {"name":"a","monitor":false}        | 400 | from 1 to 100 feeds
            {"name":"a","monitor":true,"read":["latest"]}  | 400 | nothing else
            {"name":"a","monitor":true,"devices":["a/"]}   | 400 | nothing else
            {"name":"a","feeds":["orders"]}     | 400 | no field "feeds"
            """)
    void aWrongTokenRequestIsRefusedWithItsCause(String body, int status, String cause) {
        node.token("taken", Node.ORDERS);

        assertProblem(node.send("POST", "/tokens", body), status, cause);
    }

    @Test
    void onlyAnAllowedOriginSeesAnswersAndProblems() {
        var preflight = node.send("OPTIONS", "/feeds/orders", "", "Origin", APP, AUTHORIZATION, "");
        var page = node.get("/feeds/orders", "Origin", APP);

        assertThat(preflight.statusCode()).isEqualTo(204);
        assertThat(header(preflight, "Access-Control-Allow-Headers")).contains(AUTHORIZATION);
        assertThat(header(page, "Access-Control-Expose-Headers")).contains("Link");
        assertThat(List.of(preflight, page, node.get("/feeds/absent", "Origin", APP)))
                .allSatisfy(answer -> assertThat(header(answer, "Access-Control-Allow-Origin"))
                        .isEqualTo(APP));
        String other = APP + ".other.example";
        assertThat(header(node.get("/feeds/orders", "Origin", other), "Access-Control-Allow-Origin"))
                .isEmpty();
        assertProblem(node.send("OPTIONS", "/feeds/orders", "", "Origin", other), 403, other);
    }

    @Test
    void anotherSitesFormCannotUseASavedPassword() {
        String saved = "Basic " + Base64.getEncoder().encodeToString((":" + Node.ADMIN).getBytes(UTF_8));
        String site = "Sec-Fetch-Site";

        assertProblem(
                node.send("POST", "/feeds/orders", "[]", site, "cross-site", "Origin", APP, AUTHORIZATION, saved),
                403,
                "another site");
        assertThat(node.send("POST", "/feeds/orders", "[]", site, "cross-site", "Origin", APP)
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void anOriginThatNoBrowserWouldSendIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FeedRoutes.builder(node.weir).allowOrigins(List.of("app.example")))
                .withMessageContaining("\"app.example\" is not an origin");
    }
}
