package dev.weir.testkit.tomcat;

import dev.weir.domain.Internal;
import jakarta.servlet.Filter;
import jakarta.servlet.Servlet;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.Wrapper;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.webresources.TomcatURLStreamHandlerFactory;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;

/** A Tomcat of four threads on a loopback port, with one filter before one servlet. */
@Internal
public final class TomcatHost implements AutoCloseable {
    public static final Filter NO_FILTER = (request, response, chain) -> chain.doFilter(request, response);

    private static final Logger LOG = Logger.getLogger("org.apache");

    private final InetAddress loopback = InetAddress.getLoopbackAddress();
    private final Tomcat tomcat = new Tomcat();
    private final Connector connector = new Connector();

    @SuppressWarnings("deprecation") // Tomcat 11.0.24 has only addServletMappingDecoded.
    public TomcatHost(int port, String contextPath, String mapping, Filter filter, Servlet servlet) {
        LOG.setLevel(Level.SEVERE);
        // Only one class loader of a JVM could register it.
        TomcatURLStreamHandlerFactory.disable();
        tomcat.setBaseDir("target/tomcat");
        connector.setPort(port);
        connector.setProperty("address", loopback.getHostAddress());
        connector.setProperty("maxThreads", "4");
        connector.setProperty("acceptCount", "1000");
        connector.setProperty("maxKeepAliveRequests", "-1");
        connector.setProperty("allowedTrailerHeaders", "content-digest");
        tomcat.setConnector(connector);
        var context = (StandardContext) tomcat.addContext(contextPath, null);
        context.setUnloadDelay(20);
        Wrapper wrapper = Tomcat.addServlet(context, "weir", servlet);
        wrapper.setAsyncSupported(true);
        context.addServletMappingDecoded(mapping, "weir");
        var definition = new FilterDef();
        definition.setFilterName("host");
        definition.setFilter(filter);
        definition.setAsyncSupported("true");
        context.addFilterDef(definition);
        var everywhere = new FilterMap();
        everywhere.setFilterName("host");
        everywhere.addURLPattern("/*");
        context.addFilterMap(everywhere);
        try {
            tomcat.start();
        } catch (LifecycleException e) {
            throw new IllegalStateException(e);
        }
    }

    public InetSocketAddress address() {
        return new InetSocketAddress(loopback, connector.getLocalPort());
    }

    public AbstractProtocol<?> protocol() {
        return (AbstractProtocol<?>) connector.getProtocolHandler();
    }

    @Override
    public void close() {
        try {
            if (tomcat.getServer().getState().isAvailable()) {
                tomcat.stop();
                tomcat.destroy();
            }
        } catch (LifecycleException e) {
            throw new IllegalStateException(e);
        }
    }
}
