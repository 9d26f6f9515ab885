package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.support.http.Permissions;
import dev.weir.support.servlet.WeirServlet;
import dev.weir.testkit.tomcat.TomcatHost;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The routes in someone else's Tomcat, below a context path and a prefix, and behind a filter. */
class ServletTest {
    private static final String AT = "/app/iot";
    private static final String POST = "POST /devices/a/readings";
    private static final String TIME = "Weir-Time";
    private static final String AUTHORIZATION = "Authorization";
    private static final Filter SIGN_IN = (request, response, chain) -> chain.doFilter(
            new HttpServletRequestWrapper((HttpServletRequest) request) {
                @Override
                public Principal getUserPrincipal() {
                    String header = getHeader(AUTHORIZATION);
                    return header != null && header.startsWith("Bearer user-") ? () -> header.substring(12) : null;
                }
            },
            response);

    private final Node node = new Node();
    private TomcatHost host;

    @AfterEach
    void stop() {
        host.close();
        node.close();
    }

    private void serve(Filter filter) {
        serve(
                filter,
                WeirServlet.of(HttpApi.builder(node.weir).routes())
                        .withPermissions(
                                request -> request.getUserPrincipal().getName().equals("ada")
                                        ? Permissions.ADMIN
                                        : Permissions.NONE));
    }

    private void serve(Filter filter, WeirServlet servlet) {
        host = new TomcatHost(0, "/app", "/iot/*", filter, servlet);
    }

    private Answer send(String methodAndPath, String body, String... headers) {
        try (var wire = new Wire(host.address())) {
            return wire.request(methodAndPath.replace(" ", " " + AT), body.getBytes(UTF_8), headers)
                    .answer();
        }
    }

    private Answer sendChunked(String... headers) {
        String[] all = Stream.concat(Stream.of(headers), Stream.of(TIME, "1", "Transfer-Encoding", "chunked"))
                .toArray(String[]::new);
        try (var wire = new Wire(host.address())) {
            return wire.write(Wire.head(POST.replace(" ", " " + AT), all) + "3\r\na=1\r\n0\r\n\r\n")
                    .answer();
        }
    }

    private Answer asAda(String methodAndPath, String body) {
        return send(methodAndPath, body, AUTHORIZATION, "Bearer user-ada");
    }

    @Test
    void onlyThoseWhomTheHostCallsAdminsAdminister() {
        serve(SIGN_IN);

        asAda("GET /status", "").hasStatus(200);
        send("GET /status", "", AUTHORIZATION, "Bearer user-bob").isProblem(403, "takes an admin");
        send("GET /status", "").isProblem(403, "closed");
        send("POST /quarantine/a/release", "", AUTHORIZATION, "Bearer user-ada", "Sec-Fetch-Site", "cross-site")
                .isProblem(403, "other sites");
    }

    @Test
    void byDefaultSigningInToTheHostOpensNothingAndTheAdminTokenStillWorks() {
        serve(
                SIGN_IN,
                WeirServlet.of(HttpApi.builder(node.weir).adminToken(Node.TOKEN).routes()));

        asAda("GET /status", "").hasStatus(403);
        send("GET /status", "").hasStatus(401);
        send("GET /status", "", Node.AS_ADMIN).hasStatus(200);
    }

    @Test
    void theIngestionRoutesHaveNoAdminRouteAndNoConsole() {
        serve(
                SIGN_IN,
                WeirServlet.of(HttpApi.builder(node.weir).ingestionRoutes()).withPermissions(any -> Permissions.ADMIN));

        send(POST, "x", TIME, "1").hasStatus(202);
        asAda("GET /devices", "").hasStatus(404);
        asAda("GET /", "").hasStatus(404);
    }

    @Test
    void theHostsAuthorizationIsNoDeviceSecretAndTheSecretHasItsOwnHeader() {
        serve(SIGN_IN);
        asAda("PUT /devices/a", "{\"secret\": \"user-bob\"}").hasStatus(201);

        send(POST, "x", TIME, "1", AUTHORIZATION, "Bearer user-bob").hasStatus(401);
        send(POST, "y", TIME, "1", AUTHORIZATION, "Bearer user-eve", "Weir-Authorization", "Bearer user-bob")
                .hasStatus(202);
        send("POST /devices/b/readings", "z", TIME, "1", AUTHORIZATION, "Bearer user-eve")
                .hasStatus(202);

        assertThat(node.stored())
                .map(message -> new String(message.payload().bytes(), UTF_8))
                .containsExactly("y", "z");
    }

    @Test
    void idsThatAContainerRefusesInAPathGoInTheQuery() {
        serve(SIGN_IN);
        List<String> ids = List.of("ttn/a", "a;b", "..", "a\\b", "100%", "größe");

        ids.forEach(id -> send("POST /devices/-/readings?id=" + Wire.segment(id), "x", TIME, "1")
                .hasStatus(202));
        send("POST /devices/-/readings", "x", TIME, "1").hasStatus(202);

        assertThat(node.stored())
                .map(message -> message.device().value())
                .startsWith(ids.toArray(String[]::new))
                .endsWith("-");
        assertThat(asAda("GET /devices/-?id=ttn/a", "").json().get("id").textValue())
                .isEqualTo("ttn/a");
        asAda("GET /devices/a?id=b", "").isProblem(400, "no parameter \"id\"");
    }

    @Test
    void aPathThatTheHostsRulesWouldReadDifferentlyIsRefused() {
        serve(SIGN_IN);

        for (String id : List.of("a;b", "..", "%2e", "")) {
            send("POST /devices/" + id + "/readings", "x", TIME, "1").isProblem(400, "parameter id");
        }
        assertThat(node.stored()).isEmpty();
    }

    @Test
    void theConsoleIsAtTheMountPointWithItsSlash() {
        serve(SIGN_IN);

        assertThat(send("GET ", "").hasStatus(302).headers()).containsEntry("Location", "./iot/");
        assertThat(send("GET /", "").hasStatus(200).body()).contains("<title>Weir</title>");
        send("GET /console/app.js", "").hasStatus(200);
    }

    @Test
    void aFormThatAFilterHasReadIsNeverAcknowledged() {
        serve((request, response, chain) -> {
            request.getParameter("_csrf");
            chain.doFilter(request, response);
        });
        String form = "application/x-www-form-urlencoded";

        send(POST, "a=1", TIME, "1", "Content-Type", form).isProblem(415, "as a form");
        sendChunked("Content-Type", form).isProblem(415, "as a form");
        assertThat(node.stored()).isEmpty();
        send(POST, "a=1", TIME, "1", "Content-Type", "text/plain").hasStatus(202);
    }

    @Test
    void aBodyThatAFilterHasPeekedAtIsNeverAcknowledged() {
        serve((request, response, chain) -> {
            request.getInputStream().read();
            chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                        @Override
                        public ServletInputStream getInputStream() {
                            throw new IllegalStateException("this wrapper offers the body as text");
                        }
                    },
                    response);
        });

        send(POST, "a=1", TIME, "1").isProblem(400, "after 2 bytes");
        sendChunked().isProblem(411, "a filter");
        assertThat(node.stored()).isEmpty();
    }

    @Test
    void aTruncatedBodyIsNeverStaged() {
        serve(SIGN_IN);
        String post = POST.replace(" ", " " + AT);
        String chunked = Wire.head(post, TIME, "1", "Transfer-Encoding", "chunked");

        for (String request : List.of(
                Wire.head(post, TIME, "1", "Content-Length", "10") + "hello",
                chunked + "5\r\nhel",
                chunked + "5\r\nhello\r\n",
                chunked + "5\r\nhello\r\n0\r\n")) {
            try (Wire wire = new Wire(host.address()).write(request).endOutput()) {
                assertThat(wire.rest()).doesNotContain("HTTP/1.1 202");
            }
        }
        assertThat(node.stored()).isEmpty();
    }

    @Test
    void stalledBodiesHoldNoThreadEvenOnceTheyAreRefused() {
        serve(
                SIGN_IN,
                WeirServlet.of(HttpApi.builder(node.weir)
                        .transferTimeout(Duration.ofMillis(20))
                        .routes()));
        host.protocol().setConnectionTimeout(1000);
        String start = Wire.head(POST.replace(" ", " " + AT), TIME, "1", "Content-Length", "10") + "hello";
        var stalled = new ArrayList<Wire>();

        for (int i = 0; i < 12; i++) {
            stalled.add(new Wire(host.address()).write(start));
            stalled.get(i).answer().isProblem(408, "within 20 ms");
        }

        send(POST, "whole", TIME, "1").hasStatus(202);
        assertThat(stalled)
                .as("closed by the container's timeout")
                .allSatisfy(wire -> assertThat(wire.rest()).isEmpty());
        stalled.forEach(Wire::close);
        assertThat(node.stored()).hasSize(1);
    }
}
