package dev.weir.adapters.zmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A bus on free loopback ports and a manual clock, started at first use, and the peers of one test. */
final class Rig implements AfterEachCallback {
    final ManualClock clock = new ManualClock();

    private final List<RawPeer> peers = new ArrayList<>();
    private ZmqBus bus;

    static ZmqBusBuilder onLoopback() {
        ZmqBusBuilder builder = ZmqBus.builder();
        for (Endpoint endpoint : Endpoint.values()) {
            builder.listen(endpoint, "tcp://127.0.0.1:0");
        }
        return builder;
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30));
    }

    ZmqBus start(UnaryOperator<ZmqBusBuilder> settings) {
        bus = settings.apply(onLoopback().time(clock)).start();
        return bus;
    }

    ZmqBus bus() {
        return bus == null ? start(settings -> settings) : bus;
    }

    String address(Endpoint endpoint) {
        return bus().addresses(endpoint).get(0);
    }

    RawPeer connect(Endpoint endpoint) {
        var peer = new RawPeer(address(endpoint));
        peers.add(peer);
        return peer;
    }

    RawPeer dealer() {
        return connect(Endpoint.BROKER).open("DEALER");
    }

    RawPeer publisher() {
        return connect(Endpoint.PUBLISH).open("PUSH");
    }

    RawPeer subscriber(String prefix) {
        return connect(Endpoint.SUBSCRIBE)
                .open("SUB")
                .write(Wire.command("SUBSCRIBE", prefix))
                .sync();
    }

    /** Returns a registered worker of the Weir dialect, whose heartbeats are an hour apart. */
    RawPeer worker(String service, int instances) {
        RawPeer worker = dealer().send(Wire.hello(3_600_000, service, instances));
        assertThat(worker.receive().get(0)).startsWith(Wire.head(8));
        return worker;
    }

    RawPeer stockWorker(String service) {
        return dealer().send("", "MDPW01", "\1", service).sync();
    }

    void passMs(long ms) {
        clock.advance(Duration.ofMillis(ms));
    }

    void awaitStats(Predicate<BusStats> condition) {
        await().until(bus::stats, condition);
    }

    /** Moves the clock in steps until the condition holds. */
    void passUntil(long stepMs, Predicate<BusStats> condition) {
        awaitStats(stats -> {
            if (condition.test(stats)) {
                return true;
            }
            passMs(stepMs);
            return false;
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        peers.forEach(RawPeer::close);
        if (bus != null) {
            bus.close();
        }
    }
}
