package dev.weir.adapters.http;

import dev.weir.application.Weir;
import dev.weir.support.servlet.WeirServlet;
import dev.weir.testkit.memory.MemoryStorage;
import dev.weir.testkit.tomcat.ClassPathContract;
import dev.weir.testkit.tomcat.TomcatHost;
import io.undertow.Undertow;
import java.io.IOException;
import java.net.InetSocketAddress;

class ClassPathTest extends ClassPathContract {
    ClassPathTest() {
        super(ServletHost.class, UndertowHost.class);
    }

    public static final class ServletHost {
        public static int status() throws IOException {
            try (Weir weir = Weir.builder(new MemoryStorage()).build();
                    var host = new TomcatHost(
                            0,
                            "",
                            "/*",
                            TomcatHost.NO_FILTER,
                            WeirServlet.of(HttpApi.builder(weir)
                                    .adminToken(ADMIN_TOKEN)
                                    .routes()))) {
                return statusOf(host.address(), "/devices");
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
                                HttpApi.builder(weir).adminToken(ADMIN_TOKEN).build())
                        .build();
                host.start();
                try {
                    return statusOf(
                            (InetSocketAddress) host.getListenerInfo().get(0).getAddress(), "/devices");
                } finally {
                    host.stop();
                }
            }
        }
    }
}
