package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Property.apply;
import static dev.weir.adapters.spring.Property.applySize;

import dev.weir.adapters.feed.FeedRoutes;
import dev.weir.adapters.http.HttpApi;
import dev.weir.application.Weir;
import dev.weir.domain.internal.Text;
import dev.weir.support.http.HttpRoutes;
import dev.weir.support.servlet.WeirServlet;
import java.util.ArrayList;
import java.util.regex.Pattern;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Mounts Weir's routes on the application's web server, behind its filters. It changes none of the application's security. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnExpression("${weir.http.feeds:false} or ${weir.http.ingestion:false} or ${weir.http.admin:false}")
final class ServletConfiguration {

    private static final Pattern PATH = Pattern.compile("(/[\\w~-][\\w.~-]*)+");

    /** Says so when routes are asked for that nothing can serve. An application that only runs a job has no server at all. */
    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    SmartInitializingSingleton weirReactiveRefusal() {
        return () -> {
            throw new IllegalStateException("weir.http needs a servlet container, and this application is reactive");
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class InContainer {

        @Bean
        @ConditionalOnMissingBean
        WeirPermissions weirPermissions(WeirProperties properties) {
            return new RolePermissions(properties.http().adminRole(), properties.feeds());
        }

        @Bean
        @ConditionalOnMissingBean
        WeirServlet weirServlet(Weir weir, WeirProperties properties, WeirPermissions permissions) {
            WeirProperties.Http given = properties.http();
            if (given.admin() && !given.ingestion()) {
                throw new IllegalArgumentException(
                        "weir.http.admin needs weir.http.ingestion, whose routes it includes");
            }
            var routes = new ArrayList<HttpRoutes>();
            if (given.feeds()) {
                routes.add(feeds(weir, given));
            }
            if (given.ingestion()) {
                routes.add(ingestion(weir, given));
            }
            return WeirServlet.of(routes.toArray(HttpRoutes[]::new)).withPermissions(permissions::of);
        }

        @Bean
        @ConditionalOnMissingBean(name = "weirServletRegistration")
        ServletRegistrationBean<WeirServlet> weirServletRegistration(WeirServlet servlet, WeirProperties properties) {
            String path = properties.http().path();
            if (!PATH.matcher(path).matches()) {
                throw new IllegalArgumentException(
                        "weir.http.path: " + Text.quote(path) + " is not a path such as /weir");
            }
            return new ServletRegistrationBean<>(servlet, path + "/*");
        }

        /** Answers waiting readers first, for whom a graceful shutdown would otherwise wait. */
        @Bean
        Stage weirServletStage(WeirServlet servlet) {
            return new Stage(Stage.INTAKE, () -> {}, servlet::close);
        }
    }

    private static HttpRoutes feeds(Weir weir, WeirProperties.Http given) {
        FeedRoutes.Builder feeds = FeedRoutes.builder(weir);
        apply("http.admin-token", given.adminToken(), token -> feeds.adminToken(Property.secret(token)));
        apply("http.allowed-origins", given.allowedOrigins(), feeds::allowOrigins);
        apply("http.max-waiting", given.maxWaiting(), feeds::maxWaiting);
        apply("http.heartbeat", given.heartbeat(), feeds::heartbeat);
        return feeds.routes();
    }

    private static HttpRoutes ingestion(Weir weir, WeirProperties.Http given) {
        HttpApi api = HttpApi.builder(weir);
        apply("http.admin-token", given.adminToken(), token -> api.adminToken(Property.secret(token)));
        apply("http.payload-as-identity", given.payloadAsIdentity(), api::payloadAsIdentity);
        applySize("http.max-buffered-size", given.maxBufferedSize(), api::maxBufferedBytes);
        return given.admin() ? api.routes() : api.ingestionRoutes();
    }
}
