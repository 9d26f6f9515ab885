package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.adapters.feed.FeedRoutes;
import dev.weir.adapters.http.HttpApi;
import dev.weir.bootstrap.server.Server;
import dev.weir.support.web.Handler;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
    private static final String EVENT = """
            {"specversion": "1.0", "source": "meter", "id": "e1", "type": "t", "data": {}}""";

    private static Server server;
    private static Api api;
    private static OpenApi document;

    private final Set<String> tried = new HashSet<>();

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        server = Servers.start(
                data,
                "--roles",
                "receive,settle,feeds,bus",
                "--broker-port",
                0,
                "--publish-port",
                0,
                "--subscribe-port",
                0,
                "--bus-ingest");
        api = Api.of(server);
        document = new OpenApi(
                new YAMLMapper().readTree(api.admin("GET", "/openapi.yaml", "").body()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theDocumentHasEachRouteOfBothAdaptersWithItsParametersAndNoOther() throws Exception {
        var routes = new ArrayList<>(((Handler) HttpApi.builder(server.weir()).routes()).routes());
        routes.addAll(((Handler) FeedRoutes.builder(server.weir()).routes()).routes());
        List<Tuple> served = routes.stream()
                .map(route -> tuple(
                        route.method() + " /" + String.join("/", route.pattern()),
                        route.parameters().stream()
                                .filter(name -> !name.equals("access_token"))
                                .collect(Collectors.toSet()),
                        route.takesBody()))
                .toList();

        assertThat(document.operations())
                .map(operation -> tuple(
                        filled(operation, "{}"),
                        Set.copyOf(document.queryParameters(operation)),
                        document.takesBody(operation)))
                .containsExactlyInAnyOrderElementsOf(served);
    }

    @Test
    void eachOperationRefusesInputThatItDoesNotList() throws Exception {
        for (String operation : document.operations()) {
            assertRefused(operation, "?lat=48.1", "", "no parameter");
            assertRefused(operation, "?lat", "", "no parameter");
            for (String name : document.queryParameters(operation)) {
                assertRefused(operation, "?" + name + "=1&" + name + "=1", "", "given twice");
            }
            if (!document.takesBody(operation)) {
                assertRefused(operation, "", "lat=48.1", "takes no body");
            }
        }
    }

    private static void assertRefused(String operation, String query, String body, String cause) throws Exception {
        String[] call = filled(operation, "any").split(" ");
        HttpResponse<String> answer = api.admin(call[0], call[1] + query, body);

        assertThat(answer.statusCode()).as(operation + query).isEqualTo(400);
        assertThat(answer.body()).as(operation + query).contains(cause);
        document.check(operation, answer);
    }

    @Test
    void justTheOperationsThatItSaysNeedATokenRefuseACallerWithNone() throws Exception {
        for (String operation : document.operations()) {
            String[] call = filled(operation, "any").split(" ");
            HttpResponse<String> answer = api.send(call[0], call[1], "");

            assertThat(answer.statusCode() == 401).as(operation).isEqualTo(document.needsToken(operation));
            document.check(operation, answer);
        }
    }

    @Test
    void eachOperationSucceedsWithTheAnswerThatItDescribes() throws Exception {
        call("PUT /devices/{id}", "meter", "{\"name\": \"Meter\", \"via\": \"http\", \"attributes\": {\"floor\": 2}}");
        call("PUT /devices/{id}", "guarded", "{\"generateSecret\": true}");
        call("POST /events", "", EVENT);
        for (String device : List.of("meter", "stranger", "other")) {
            call("POST /devices/{id}/readings", device, "{\"kwh\": 1.5}");
        }
        await().until(() -> api.count("quarantined") == 2
                && !api.get("/pipeline").get("history").isEmpty());
        call("GET /devices/{id}", "meter", "");
        call("GET /devices/{id}/readings", "meter", "");
        call("GET /devices/{id}/series", "meter", "", "?field=kwh");
        call("GET /activity/{id}", "meter", "");
        call("GET /quarantine/{id}", "stranger", "");
        call("PUT /feeds/{name}", "orders", "{\"kind\": \"event\"}");
        call("POST /feeds/{name}", "orders", EVENT);
        call("GET /feeds/{name}", "orders", "");
        call("POST /feeds/{name}/compact", "orders", "");
        call("POST /tokens", "", "{\"name\": \"billing\", \"read\": [\"orders\"]}");
        call("GET /console/{name}", "app.js", "");
        for (String operation : document.operations()) {
            if (operation.startsWith("GET") && !operation.contains("{")) {
                call(operation, "", "");
            }
        }
        call("POST /quarantine/{id}/release", "stranger", "");
        call("DELETE /quarantine/{id}", "other", "");
        call("POST /quarantine/release", "", "");
        call("DELETE /devices/{id}/readings", "meter", "", "?from=0&to=1");
        call("DELETE /tokens/{name}", "billing", "");
        call("DELETE /devices/{id}", "meter", "");

        assertThat(tried).containsExactlyInAnyOrderElementsOf(document.operations());
    }

    private void call(String operation, String argument, String body) throws Exception {
        call(operation, argument, body, "");
    }

    private void call(String operation, String argument, String body, String query) throws Exception {
        String[] call = filled(operation, argument).split(" ");
        String mediaType = body.equals(EVENT) ? "application/cloudevents+json" : "application/json";
        HttpResponse<String> answer = api.send(
                call[0],
                call[1] + query,
                body,
                "Authorization",
                "Bearer " + api.adminToken(),
                "Content-Type",
                mediaType,
                "Idempotency-Key",
                "1");
        assertThat(answer.statusCode()).as("%s: %s", operation, answer.body()).isLessThan(300);
        document.check(operation, answer);
        tried.add(operation);
    }

    private static String filled(String operation, String argument) {
        return operation.replaceAll("\\{\\w+}", argument);
    }
}
