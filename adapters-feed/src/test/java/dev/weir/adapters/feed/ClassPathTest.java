package dev.weir.adapters.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.application.Weir;
import dev.weir.support.servlet.WeirServlet;
import dev.weir.testkit.memory.MemoryStorage;
import io.undertow.Undertow;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

/** A host has one server, and none of the other's classes. */
class ClassPathTest {
    @Test
    void aServletHostNeedsNoUndertow() throws Exception {
        assertServesWithout(".*(undertow|xnio|jboss|wildfly).*", "io.undertow.Undertow", ServletHost.class);
    }

    @Test
    void anUndertowHostNeedsNoServletApi() throws Exception {
        assertServesWithout(".*(tomcat|servlet).*", "jakarta.servlet.Servlet", UndertowHost.class);
    }

    private static void assertServesWithout(String jars, String absentClass, Class<?> host) throws Exception {
        var kept = new ArrayList<URL>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!new File(entry).getName().matches(jars)) {
                kept.add(new File(entry).toURI().toURL());
            }
        }
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        // It stays open, since the routes' idle threads outlive the test.
        var loader = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        try {
            assertThatThrownBy(() -> loader.loadClass(absentClass)).isInstanceOf(ClassNotFoundException.class);
            assertThat(loader.loadClass(host.getName()).getMethod("status").invoke(null))
                    .isEqualTo(200);
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    public static final class ServletHost {
        public static int status() throws IOException {
            try (Weir weir = Weir.builder(new MemoryStorage()).build();
                    var host = new TomcatHost(
                            0,
                            "",
                            "/*",
                            TomcatHost.NO_FILTER,
                            WeirServlet.of(
                                    FeedRoutes.builder(weir).adminToken("t").routes()))) {
                return Client.status(host.address());
            }
        }
    }

    public static final class UndertowHost {
        public static int status() throws IOException {
            try (Weir weir = Weir.builder(new MemoryStorage()).build()) {
                Undertow host = Undertow.builder()
                        .addHttpListener(
                                0,
                                "127.0.0.1",
                                FeedRoutes.builder(weir).adminToken("t").build().handler(exchange -> {}))
                        .build();
                host.start();
                try {
                    return Client.status(
                            (InetSocketAddress) host.getListenerInfo().get(0).getAddress());
                } finally {
                    host.stop();
                }
            }
        }
    }

    static final class Client {
        static int status(InetSocketAddress server) throws IOException {
            var connection = (HttpURLConnection) URI.create("http://127.0.0.1:" + server.getPort() + "/feeds")
                    .toURL()
                    .openConnection();
            connection.setRequestProperty("Authorization", "Bearer t");
            return connection.getResponseCode();
        }
    }
}
