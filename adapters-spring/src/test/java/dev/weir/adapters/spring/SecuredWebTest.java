package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Host.order;
import static dev.weir.adapters.spring.Host.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.adapters.spring.Host.Part;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import jakarta.servlet.DispatcherType;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;

/** Weir's routes on the application's Tomcat, which has two threads, behind Spring Security. */
class SecuredWebTest {

    @TempDir
    static Path folder;

    private static Host host;

    static class Security {
        @Bean
        @Order(1)
        SecurityFilterChain devices(HttpSecurity http) throws Exception {
            return http.securityMatcher(PathPatternRequestMatcher.withDefaults()
                            .matcher(HttpMethod.POST, "/weir/devices/open-*/readings"))
                    .csrf(csrf -> csrf.disable())
                    .build();
        }

        @Bean
        SecurityFilterChain people(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                            .permitAll()
                            .anyRequest()
                            .authenticated())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        @SuppressWarnings("deprecation") // Hashing would take most of the tests' time.
        PasswordEncoder plainPasswords() {
            return NoOpPasswordEncoder.getInstance();
        }

        @Bean
        UserDetailsService users() {
            return new InMemoryUserDetailsManager(Stream.of("OPS", "BILLING", "GUEST")
                    .map(role ->
                            User.withUsername(role).password("pw").roles(role).build())
                    .toList());
        }

        @WeirConsumer(name = "broken", feed = "poison", transactional = false)
        void broken(Entry entry) {}
    }

    @BeforeAll
    static void start() {
        host = Host.onSqlite(folder)
                .with(Part.WEB, Part.SECURITY, Part.ACTUATOR)
                .with(Security.class)
                .with(
                        "server.tomcat.threads.max=2",
                        "server.tomcat.threads.min-spare=1",
                        "management.endpoints.web.exposure.include=health,metrics",
                        "management.endpoint.health.show-details=always",
                        "weir.http.feeds=true",
                        "weir.http.ingestion=true",
                        "weir.http.admin=true",
                        "weir.http.admin-role=OPS",
                        "weir.feeds.orders.read-role=BILLING",
                        "weir.feeds.news.read-role=BILLING",
                        "weir.feeds.poison.kind=event")
                .start();
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    private static HttpRequest.Builder as(String user, HttpRequest.Builder request) {
        return request.header(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":pw").getBytes(UTF_8)));
    }

    @Test
    void withoutALoginSpringSecurityAnswers401() {
        HttpResponse<String> answer = send(host.request("/weir/feeds/orders"));

        assertThat(answer.statusCode()).isEqualTo(401);
        assertThat(answer.headers().allValues("WWW-Authenticate"))
                .singleElement()
                .asString()
                .contains("Realm");
    }

    @ParameterizedTest
    @CsvSource({
        "BILLING, /feeds/orders, 200",
        "BILLING, /feeds/readings, 403",
        "BILLING, /devices, 403",
        "GUEST, /feeds/orders, 403",
        "OPS, /feeds/readings, 200",
        "OPS, /devices, 200"
    })
    void aUserMayDoWhatTheirRoleIsGranted(String user, String path, int status) {
        assertThat(send(as(user, host.request("/weir" + path))).statusCode()).isEqualTo(status);
    }

    @Test
    void theHostsCsrfProtectionCoversWeirsRoutes() {
        host.weir().devices().register(DeviceId.of("guarded"));

        assertThat(send(as("OPS", host.reading("guarded", "{}"))).statusCode()).isEqualTo(403);
    }

    @Test
    void aDevicePostsWithItsOwnSecretThroughAChainWithoutCsrf() {
        host.weir().devices().save(DeviceId.of("open-1"), device -> device.withSecret("s3cret"));
        // As curl labels it, which a filter that asked for a parameter would consume.
        HttpRequest.Builder form =
                host.reading("open-1", "kwh=12").header("Content-Type", "application/x-www-form-urlencoded");

        assertThat(send(form.copy()).statusCode()).isEqualTo(401);
        assertThat(send(form.header("Authorization", "Bearer s3cret")).statusCode())
                .isEqualTo(202);
        await().untilAsserted(() -> assertThat(host.entries(FeedName.READINGS))
                .extracting(entry -> new String(
                        ((Content.OfReading) entry.content())
                                .message()
                                .payload()
                                .bytes(),
                        UTF_8))
                .containsExactly("kwh=12"));
        assertThat(send(as("OPS", host.request("/weir/devices/open-1/readings")))
                        .body())
                .contains("open-1");
    }

    @Test
    void twentyLongPollsAndAStreamWaitOnTwoThreadsAndKeepTheSecurityHeaders() throws Exception {
        List<CompletableFuture<HttpResponse<String>>> polls = Stream.generate(
                        () -> Host.sendAsync(as("BILLING", host.request("/weir/feeds/news?timeout=60000"))))
                .limit(20)
                .toList();
        HttpResponse<Stream<String>> stream = Host.HTTP.send(
                as("BILLING", host.request("/weir/feeds/news"))
                        .header("Accept", "text/event-stream")
                        .build(),
                BodyHandlers.ofLines());
        await().until(() -> host.weir().feeds().waiting() == 21);

        host.weir().feeds().append(FeedName.of("news"), List.of(order("flash")));

        try (Stream<String> lines = stream.body()) {
            assertThat(lines.filter(line -> line.startsWith("data:"))
                            .findFirst()
                            .orElseThrow())
                    .contains("flash");
        }
        assertThat(polls).extracting(CompletableFuture::join).allSatisfy(answer -> {
            assertThat(answer.body()).contains("flash");
            assertThat(answer.headers().allValues("X-Frame-Options")).containsExactly("DENY");
        });
    }

    @Test
    void actuatorShowsWeirsMetricsAndWarnsOfAStoppedConsumer() {
        assertThat(send(as("OPS", host.request("/actuator/metrics/weir.backlog.messages")))
                        .statusCode())
                .isEqualTo(200);
        await().untilAsserted(() -> assertThat(
                        send(as("OPS", host.request("/actuator/metrics"))).body())
                .contains("weir.consumer"));
        assertThat(send(as("OPS", host.request("/actuator/health/weir"))).body())
                .contains("\"UP\"");

        host.bean(JdbcTemplate.class).update("delete from weir_feed_consumers");

        await().untilAsserted(() -> assertThat(
                        send(as("OPS", host.request("/actuator/health/weir"))).body())
                .contains("\"UP\"", "the consumer broken has stopped"));
    }
}
