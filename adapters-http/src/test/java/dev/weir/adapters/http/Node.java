package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.application.Role;
import dev.weir.application.Weir;
import dev.weir.application.WeirBuilder;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.message.Message;
import dev.weir.support.servlet.WeirServlet;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.memory.MemoryStorage;
import dev.weir.testkit.tomcat.OnTomcat;
import dev.weir.testkit.tomcat.TomcatHost;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A Weir on faulty in-memory storage, served on a loopback port. */
final class Node implements AutoCloseable {
    static final String TOKEN = "admin-token";
    static final String[] AS_ADMIN = {"Authorization", "Bearer " + TOKEN};

    final FaultyStorage storage = new FaultyStorage(new MemoryStorage());
    final Weir weir;
    // One of these two is null.
    final WebServer server;
    private final TomcatHost tomcat;

    Node() {
        this(weir -> weir, api -> api);
    }

    Node(UnaryOperator<WeirBuilder> core, UnaryOperator<HttpApi> api) {
        this(core, api, server -> server);
    }

    /** Unless a test says otherwise, unknown devices are registered, and only {@link #stored} settles. */
    Node(UnaryOperator<WeirBuilder> core, UnaryOperator<HttpApi> api, UnaryOperator<WebServer.Builder> web) {
        weir = core.apply(
                        Weir.builder(storage).roles(Set.of(Role.RECEIVE)).unknownDevices(UnknownDevicePolicy.REGISTER))
                .build();
        weir.start();
        HttpApi routes = api.apply(HttpApi.builder(weir).adminToken(TOKEN));
        if (OnTomcat.isActive()) {
            server = null;
            tomcat = new TomcatHost(0, "", "/*", TomcatHost.NO_FILTER, WeirServlet.of(routes.routes()));
        } else {
            server = web.apply(WebServer.builder(routes.build()).port(0)).start();
            tomcat = null;
        }
    }

    InetSocketAddress address() {
        return tomcat == null ? server.address() : tomcat.address();
    }

    Wire connect() {
        return new Wire(address());
    }

    Answer send(String methodAndPath, byte[] body, String... headers) {
        try (Wire wire = connect()) {
            return wire.request(methodAndPath, body, headers).answer();
        }
    }

    Answer send(String methodAndPath, String body, String... headers) {
        return send(methodAndPath, body.getBytes(UTF_8), headers);
    }

    Answer admin(String methodAndPath) {
        return admin(methodAndPath, "");
    }

    Answer admin(String methodAndPath, String body) {
        return send(methodAndPath, body, AS_ADMIN);
    }

    Answer reading(String device, String key) {
        return send("POST /devices/" + Wire.segment(device) + "/readings", "{}", "Idempotency-Key", key);
    }

    /** Follows a list's links to its end. */
    List<JsonNode> pages(String path) {
        var pages = new ArrayList<JsonNode>();
        for (URI next = URI.create(path); next != null; ) {
            Answer page = admin("GET " + next).hasStatus(200);
            pages.add(page.json());
            String link = page.headers().get("Link");
            next = link == null ? null : next.resolve(link.replaceFirst("^<(.*)>; rel=\"next\"$", "$1"));
        }
        return pages;
    }

    /** Settles, and returns the readings feed. */
    List<Message> stored() {
        weir.settle();
        return weir.feeds().read(FeedName.READINGS, null, Filter.ALL, 1000).entries().stream()
                .map(entry -> ((Content.OfReading) entry.content()).message())
                .toList();
    }

    @Override
    public void close() {
        if (tomcat == null) {
            server.close();
        } else {
            tomcat.close();
        }
        weir.close();
    }
}
