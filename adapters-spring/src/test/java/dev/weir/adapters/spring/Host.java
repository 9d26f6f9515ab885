package dev.weir.adapters.spring;

import dev.weir.application.Weir;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;

/** A real Spring Boot application with the starter. It uses only what Boot 3 and 4 have in the same packages. */
record Host(ConfigurableApplicationContext context) implements AutoCloseable {

    static final FeedName ORDERS = FeedName.of("orders");
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** What is on the tests' class path, and is set up only for a host that asks for it. */
    enum Part {
        WEB("$^"),
        SECURITY("security"),
        JPA("jpa|hibernate|\\.data\\."),
        FLYWAY("flyway"),
        ACTUATOR("actuate|health|micrometer");

        private final Pattern configurations;

        Part(String configurations) {
            this.configurations = Pattern.compile(configurations);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {}

    static Builder on(String jdbcUrl) {
        return new Builder().with("spring.datasource.url=" + jdbcUrl);
    }

    static Builder onPostgreSql() {
        return on(PostgreSqlServer.shared().newSchema());
    }

    static Builder onSqlite(Path folder) {
        return on(sqlite(folder.resolve("host.db")));
    }

    static String sqlite(Path file) {
        return "jdbc:sqlite:" + file + "?journal_mode=WAL";
    }

    static Event order(String id) {
        return Event.of("shop", id, "order.placed", id, Payload.json("{}"));
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    Weir weir() {
        return bean(Weir.class);
    }

    List<String> column(String sql) {
        return bean(JdbcTemplate.class).queryForList(sql, String.class);
    }

    List<Entry> entries(FeedName feed) {
        return weir().feeds().read(FeedQuery.fromStart(feed).atMost(1000)).entries();
    }

    List<String> subjects(FeedName feed) {
        return entries(feed).stream().map(entry -> entry.content().subject()).toList();
    }

    HttpRequest.Builder request(String path) {
        String port = context.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    HttpRequest.Builder reading(String device, String body) {
        return request("/weir/devices/" + device + "/readings")
                .header("Idempotency-Key", "1")
                .POST(BodyPublishers.ofString(body));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return sendAsync(request).join();
    }

    static CompletableFuture<HttpResponse<String>> sendAsync(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString());
    }

    @Override
    public void close() {
        context.close();
    }

    static final class Builder {
        private final SpringApplicationBuilder application = new SpringApplicationBuilder(Application.class);
        private final Set<Part> parts = EnumSet.noneOf(Part.class);

        Builder with(String... properties) {
            application.properties(properties);
            return this;
        }

        Builder with(Class<?>... beans) {
            application.sources(beans);
            return this;
        }

        Builder with(Part... more) {
            parts.addAll(List.of(more));
            return this;
        }

        Host start() {
            String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                    .filter(name -> Stream.of(Part.values())
                            .anyMatch(part -> !parts.contains(part)
                                    && part.configurations.matcher(name).find()))
                    .collect(Collectors.joining(","));
            return new Host(application
                    .web(parts.contains(Part.WEB) ? WebApplicationType.SERVLET : WebApplicationType.NONE)
                    .properties("spring.autoconfigure.exclude=" + excluded)
                    .registerShutdownHook(false)
                    .run());
        }
    }
}
