package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Host.ORDERS;
import static dev.weir.adapters.spring.Host.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.spring.Host.Part;
import dev.weir.adapters.zmq.ZmqBus;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.storage.Storage;
import dev.weir.testkit.memory.MemoryStorage;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionTemplate;

/** What the starter takes from an application, and what it leaves alone. */
class StartupTest {

    private static final String FLYWAY = "spring.flyway.locations=classpath:host/flyway";
    private static final String QUIET = "logging.level.org.springframework=off";

    @TempDir
    Path folder;

    @Test
    void withNoPropertyWeirRunsInPrefixedTablesOpensNoPortAndMakesNoJooqBean() {
        Weir weir;
        try (Host host = Host.onSqlite(folder).start()) {
            weir = host.weir();
            DeviceId meter = weir.devices().register(DeviceId.of("meter")).id();
            weir.receive(Message.keyed(meter, "1", Payload.json("{}"))).join();

            await().untilAsserted(
                            () -> assertThat(host.subjects(FeedName.READINGS)).containsExactly("meter"));
            assertThat(host.column("select name from sqlite_master where type = 'table' and name not like 'sqlite%'"))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("weir_"));
            assertThatThrownBy(() -> host.bean(WeirListeners.class).address("mqtt"))
                    .hasMessageEndingWith("[]");
            assertThat(host.context().getBeanNamesForType(ZmqBus.class)).isEmpty();
            assertThat(host.context().getBeanNamesForType(DSLContext.class))
                    .noneMatch(host.context().getBeanFactory()::containsSingleton);
        }
        assertThat(weir.health().problems()).contains("closed");
    }

    @Test
    void theHostsFlywayMigratesANewDatabaseFirstAndAgainAtTheNextStart() {
        String url = PostgreSqlServer.shared().newSchema();
        for (String schema : List.of("migrate", "validate")) {
            try (Host host = Host.on(url)
                    .with(Part.FLYWAY)
                    .with(FLYWAY, "weir.schema=" + schema)
                    .start()) {
                assertThat(host.column("select script from flyway_schema_history"))
                        .containsExactly("V1__orders.sql");
                assertThat(host.weir().devices().list(null, 1)).isEmpty();
            }
        }
    }

    @Test
    void aFlywayThatIsAddedLaterNeedsABaselineOfZero() {
        String url = PostgreSqlServer.shared().newSchema();
        Host.on(url).start().close();

        assertThatThrownBy(Host.on(url).with(Part.FLYWAY).with(FLYWAY, QUIET)::start)
                .hasStackTraceContaining("non-empty schema");
        try (Host host = Host.on(url)
                .with(Part.FLYWAY)
                .with(FLYWAY, "spring.flyway.baseline-on-migrate=true", "spring.flyway.baseline-version=0")
                .start()) {
            assertThat(host.column("select id from orders")).isEmpty();
        }
    }

    static class TwoDatabases {
        @Bean
        @Primary
        DataSource main(@Value("${spring.datasource.url}") String url) {
            return new DriverManagerDataSource(url);
        }

        @Bean
        @WeirDataSource
        DataSource second(@Value("${second.url}") String url) {
            var pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setAutoCommit(false);
            return pool;
        }
    }

    @Test
    void aMarkedDataSourceWinsOverThePrimaryWhoseTransactionsTheOutboxRefuses() {
        try (Host host = Host.onSqlite(folder)
                .with(TwoDatabases.class)
                .with("second.url=" + Host.sqlite(folder.resolve("second.db")), "weir.feeds.orders.retention=7")
                .start()) {
            var second = new JdbcTemplate(host.context().getBean("second", DataSource.class));
            WeirOutbox outbox = host.bean(WeirOutbox.class);

            assertThat(host.column("select name from sqlite_master")).isEmpty();
            assertThatThrownBy(() -> host.bean(TransactionTemplate.class).executeWithoutResult(status -> {
                        assertThat(second.queryForObject(
                                        "select retention_ms from weir_feeds where name = 'orders'", Long.class))
                                .isEqualTo(Duration.ofDays(7).toMillis());
                        outbox.append(ORDERS, order("1"));
                    }))
                    .isInstanceOf(IllegalTransactionStateException.class);
        }
    }

    @Test
    void aCommitPublishesItsEventsWithoutWaitingForThePoll() {
        try (Host host = Host.onSqlite(folder)
                .with("weir.feeds.orders.kind=event", "weir.feed-poll-interval=1m")
                .start()) {
            for (String id : List.of("1", "2", "3")) {
                host.bean(TransactionTemplate.class)
                        .executeWithoutResult(
                                status -> host.bean(WeirOutbox.class).append(ORDERS, order(id)));
                await().until(() -> host.subjects(ORDERS).contains(id));
            }
        }
    }

    static class OwnBeans {
        static final List<Entry> SEEN = new CopyOnWriteArrayList<>();

        @Bean
        Storage memory() {
            return new MemoryStorage();
        }

        @Bean
        PayloadHook decoder() {
            return sent -> Payload.json("{\"bytes\":" + sent.payload().size() + "}");
        }

        @Bean
        WeirCustomizer registering() {
            return builder -> builder.unknownDevices(UnknownDevicePolicy.REGISTER);
        }

        @WeirConsumer(name = "seen", transactional = false)
        void see(Entry entry) {
            SEEN.add(entry);
        }
    }

    @Test
    void theHostsStorageHookCustomizerAndConsumerAreUsedEvenWhereBeansAreLazy() {
        try (Host host = Host.onSqlite(folder)
                .with(OwnBeans.class)
                .with("weir.unknown-devices=quarantine", "spring.main.lazy-initialization=true")
                .start()) {
            host.weir()
                    .receive(Message.keyed(DeviceId.of("new"), "1", Payload.json("[1]")))
                    .join();

            await().until(() -> !OwnBeans.SEEN.isEmpty());
            assertThat(((Content.OfReading) OwnBeans.SEEN.get(0).content())
                            .message()
                            .payload())
                    .isEqualTo(Payload.json("{\"bytes\":3}"));
            assertThat(host.column("select name from sqlite_master")).isEmpty();
        }
    }

    record JooqUser(DSLContext sql) {}

    @Test
    void theHostsOwnJooqStillWorks() {
        assumeTrue(
                SpringBootVersion.getVersion().startsWith("3."), "Boot 4 sets jOOQ up only with a module of its own");
        try (Host host = Host.onSqlite(folder).with(JooqUser.class).start()) {
            DSLContext sql = host.bean(JooqUser.class).sql();

            assertThat(sql.dialect()).isEqualTo(SQLDialect.SQLITE);
            assertThat(sql.fetchValue("select count(*) from weir_devices")).isEqualTo(0);
        }
    }

    @Test
    void weirCanBeSwitchedOff() {
        try (Host host = Host.onSqlite(folder).with("weir.enabled=false").start()) {
            assertThat(host.context().getBeanNamesForType(Weir.class)).isEmpty();
            assertThat(host.column("select name from sqlite_master")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weir.mqtt.prot=1883                     | [weir.mqtt.prot] were left unbound
            weir.max-payload-size=5MB               | weir.max-payload-size: maxPayloadBytes is 5242880
            weir.mqtt.port=70000                    | weir.mqtt.port: port out of range
            weir.feeds.readings.kind=state          | weir.feeds.readings:
            weir.sources.meters.secret=${NOT_GIVEN} | weir.sources.meters: ${NOT_GIVEN} is not set
            weir.bus.ingest=true                    | need a bus
            weir.schema=validate                    | migrat
            """)
    void aWrongPropertyStopsTheStartWithItsName(String property, String error) {
        assertThatThrownBy(Host.onSqlite(folder).with(property, QUIET)::start).hasStackTraceContaining(error);
    }

    static class WrongHandler {
        @WeirConsumer(name = "wrong")
        void handle(String text) {}
    }

    @Test
    void aHandlerThatCannotBeCalledStopsTheStartWithItsName() {
        assertThatThrownBy(Host.onSqlite(folder).with(WrongHandler.class).with(QUIET)::start)
                .hasMessageEndingWith("WrongHandler.handle: it must take one parameter, a Page or an Entry");
    }

    @Test
    void versionsAreComparedAsNumbers() {
        LeastVersions.require("Spring Boot", 3, 5, "3.5.0");
        LeastVersions.require("Spring Boot", 3, 5, "3.10.0-M1");
        LeastVersions.require("Spring Boot", 3, 5, "4.0.0");
        assertThatThrownBy(() -> LeastVersions.require("Spring Boot", 3, 5, "3.2.12"))
                .hasMessage("Weir needs Spring Boot 3.5 or later, and this application has 3.2.12");
    }

    @Async
    static class Later {
        @WeirConsumer(name = "later")
        void handle(Entry entry) {}
    }

    @Test
    void aConsumerWhoseClassIsAsyncIsRefusedSinceItsFailuresWouldGoUnseen() {
        assertThatThrownBy(Host.onSqlite(folder).with(Later.class).with(QUIET)::start)
                .hasStackTraceContaining("cannot be @Async");
    }
}
