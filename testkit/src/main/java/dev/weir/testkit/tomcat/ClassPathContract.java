package dev.weir.testkit.tomcat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.Internal;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;

/**
 * A host has one server, and none of the other's classes. Each of the two hosts is a public class, whose {@code public
 * static int status()} serves the routes and returns the {@link #statusOf} one of them.
 */
@Internal
public abstract class ClassPathContract {
    public static final String ADMIN_TOKEN = "t";

    private final Class<?> servletHost;
    private final Class<?> undertowHost;

    protected ClassPathContract(Class<?> servletHost, Class<?> undertowHost) {
        this.servletHost = servletHost;
        this.undertowHost = undertowHost;
    }

    @Test
    void aServletHostNeedsNoUndertow() throws Exception {
        assertServesWithout(".*(undertow|xnio|jboss|wildfly).*", "io.undertow.Undertow", servletHost);
    }

    @Test
    void anUndertowHostNeedsNoServletApi() throws Exception {
        assertServesWithout(".*(tomcat|servlet).*", "jakarta.servlet.Servlet", undertowHost);
    }

    /** Returns the status of the admin's GET. */
    public static int statusOf(InetSocketAddress server, String path) throws IOException {
        var connection = (HttpURLConnection) URI.create("http://127.0.0.1:" + server.getPort() + path)
                .toURL()
                .openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + ADMIN_TOKEN);
        return connection.getResponseCode();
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
}
