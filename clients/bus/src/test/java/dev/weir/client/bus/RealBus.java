package dev.weir.client.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.adapters.zmq.BusStats;
import dev.weir.adapters.zmq.Endpoint;
import dev.weir.adapters.zmq.ZmqBus;
import dev.weir.adapters.zmq.ZmqBusBuilder;
import dev.weir.testkit.Ports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A bus on loopback that can come back on the same ports, and its clients. All are closed after each test. */
final class RealBus implements AfterEachCallback {

    /** How long to wait for what is expected to happen. Only a failing test waits it out. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    static final Duration HOUR = Duration.ofHours(1);

    final List<String> addresses = Stream.generate(Ports::free)
            .distinct()
            .limit(3)
            .map(port -> "tcp://127.0.0.1:" + port)
            .toList();

    private final List<BusClient> clients = new ArrayList<>();
    private ZmqBus bus;

    void start() {
        start(builder -> builder);
    }

    void start(UnaryOperator<ZmqBusBuilder> settings) {
        bus = settings.apply(ZmqBus.builder())
                .listen(Endpoint.BROKER, addresses.get(0))
                .listen(Endpoint.PUBLISH, addresses.get(1))
                .listen(Endpoint.SUBSCRIBE, addresses.get(2))
                .start();
    }

    void stop() {
        if (bus != null) {
            bus.close();
            bus = null;
        }
    }

    BusStats stats() {
        return bus.stats();
    }

    BusClient open(UnaryOperator<BusClientBuilder> settings) {
        BusClient client = settings.apply(builder(addresses)).open();
        clients.add(client);
        return client;
    }

    BusClient connect() throws Exception {
        return connect(builder -> builder);
    }

    BusClient connect(UnaryOperator<BusClientBuilder> settings) throws Exception {
        BusClient client = open(settings);
        client.sync(PATIENCE);
        return client;
    }

    BusClient worker(String service, int instances, JobHandler handler) throws Exception {
        BusClient worker = connect();
        worker.serve(service, instances, handler);
        worker.sync(PATIENCE);
        return worker;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        clients.forEach(BusClient::close);
        stop();
    }

    static BusClientBuilder builder(List<String> addresses) {
        return BusClient.builder("127.0.0.1")
                .broker(addresses.get(0))
                .publish(addresses.get(1))
                .subscribe(addresses.get(2));
    }

    /** Its time-out is longer than any test waits, so that is never what ends it. */
    static Request request(String service, String text) {
        return Request.of(service, Body.of(text), HOUR);
    }

    static Outcome reply(String text) {
        return new Outcome.Reply(Body.of(text));
    }

    static NackReason reasonOf(Outcome outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Nack.class);
        return ((Outcome.Nack) outcome).reason();
    }

    static boolean isOffered(BusClient client, String service) throws InterruptedException {
        return ((Outcome.Reply) client.call(request("mmi.service", service)))
                .body()
                .equals(Body.of("200"));
    }

    /** Lets that much of the broker's time pass, by waiting for a service that does not exist. */
    static void passTime(BusClient client, Duration time) throws InterruptedException {
        assertThat(reasonOf(client.call(Request.of("nobody", Body.EMPTY, time))))
                .isEqualTo(NackReason.NO_SERVICE);
    }

    static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(2))
                .until(condition);
    }
}
