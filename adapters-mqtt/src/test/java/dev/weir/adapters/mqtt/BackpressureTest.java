package dev.weir.adapters.mqtt;

import static dev.weir.adapters.mqtt.Packets.DISCONNECT;
import static dev.weir.adapters.mqtt.Packets.PING;
import static dev.weir.adapters.mqtt.Packets.connect;
import static dev.weir.adapters.mqtt.Packets.publish;
import static dev.weir.adapters.mqtt.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Sender;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.fault.Gate;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackpressureTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void whileStorageIsDownNothingIsAcknowledgedAndTheClientStaysConnected() throws Exception {
        Peer meter = rig.logIn(connect(5, "meter").keepAlive(3));
        AtomicInteger attempts = rig.breakStorage();

        meter.send(publish(1, 1, "a"), publish(0, 0, "b"), publish(2, 2, "c"));
        rig.passTimeUntil(() -> attempts.get() >= 4);
        meter.expect("PINGRESP");
        while (meter.hasUnread()) {
            meter.expect("PINGRESP");
        }
        rig.storage.heal();

        rig.passTimeUntil(() -> rig.stored().size() == 3);
        assertThat(List.of(meter.answerAfterPings(), meter.answerAfterPings())).containsExactly("PUBACK 1", "PUBREC 2");
        assertThat(rig.storedPayloads()).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void afterTenMinutesOfBeingBusyTheServerClosesWithoutAnAcknowledgement() throws Exception {
        Peer meter = rig.logIn(connect(5, "meter"));
        AtomicInteger attempts = rig.breakStorage();
        meter.send(publish(1, 1, "a"));
        eventually().until(() -> attempts.get() > 0);

        rig.clock.advance(Duration.ofMinutes(10));

        assertThat(meter.answersUntilClosed()).containsExactly("DISCONNECT 89");
    }

    @Test
    void aPauseSlowsAClientAtQos0AndNothingIsDroppedThoughItHasLeft() throws Exception {
        rig.register("meter", device -> device.withMinIntervalMs(5_000));
        Peer meter = rig.logIn(connect(4, "meter").keepAlive(0));

        meter.send(publish(0, 0, "a"), publish(0, 0, "b"), publish(0, 0, "c"))
                .send(DISCONNECT)
                .close();

        eventually().until(() -> !rig.stored().isEmpty());
        assertThat(rig.storedPayloads()).containsExactly("a");
        rig.passTimeUntil(() -> rig.stored().size() == 3);
        assertThat(rig.storedPayloads()).containsExactly("a", "b", "c");
        assertThat(rig.clock.wallMs() - ManualClock.START_MS).isGreaterThanOrEqualTo(10_000);
    }

    @Test
    void aLoginWaitsForTheRegistryInsteadOfBeingRefused() throws Exception {
        Peer meter = waitingForTheRegistry();
        assertThat(meter.hasUnread()).isFalse();

        rig.storage.heal();

        rig.passTimeUntil(meter::hasUnread);
        meter.expect("CONNACK 00");
    }

    @Test
    void aLoginThatHasWaitedTooLongIsClosedWithoutAConnAck() throws Exception {
        Peer meter = waitingForTheRegistry();

        rig.clock.advance(Duration.ofSeconds(30));

        assertThat(meter.answersUntilClosed()).isEmpty();
    }

    private Peer waitingForTheRegistry() throws IOException {
        AtomicInteger lookups = rig.breakStorage("registry.findAll");
        Peer meter = rig.open().send(connect(4, "meter"));
        eventually().until(() -> rig.server().bufferedBytes() > 0 && lookups.get() > 0);
        Sender same = Sender.of(DeviceId.of("meter"), "");
        assertThat(rig.weir.reception().greet(same).join()).isInstanceOf(Receipt.Busy.class);
        return meter;
    }

    @Test
    void aClientThatIgnoresTheLimitOnPublicationsInFlightIsOnlySlowed() throws Exception {
        Peer meter = rig.logIn(connect(4, "meter"));
        int count = 4 * InFlight.MAX_PACKETS;

        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            meter.send(IntStream.rangeClosed(1, count)
                    .mapToObj(id -> publish(1, id, "" + id))
                    .toArray(Packets.Publish[]::new));
            commit.awaitCall();
            rig.logIn(connect(4, "witness"));
            assertThat(rig.server().bufferedBytes()).isLessThan(200_000);
        }

        for (int id = 1; id <= count; id++) {
            meter.expect("PUBACK " + id);
        }
        assertThat(rig.stored()).hasSize(count);
    }

    @Test
    void largePublicationsThatWaitForACommitAreHeldWithinTheBudgetAndAllArrive() throws Exception {
        var large = Collections.nCopies(16, publish(1, 1, "a".repeat(250_000))).toArray(Packets.Publish[]::new);
        ExecutorService senders = Executors.newCachedThreadPool();
        var acknowledged = new ArrayList<Future<Peer>>();
        try (Gate commit = rig.storage.once("staging.append", new Gate())) {
            for (int i = 0; i < 12; i++) {
                Peer meter = rig.logIn(connect(4, "meter" + i).keepAlive(0));
                acknowledged.add(senders.submit(() -> meter.send(large)
                        .expect(Collections.nCopies(large.length, "PUBACK 1").toArray(String[]::new))));
            }
            commit.awaitCall();
            Peer witness = rig.logIn(connect(4, "witness"));
            eventually().until(() -> rig.server().bufferedBytes() >= 4 << 20 && hasStoppedReading(witness));
            assertThat(rig.server().bufferedBytes()).isLessThan(24 << 20);
        } finally {
            senders.shutdown();
        }

        rig.passTimeUntil(() -> acknowledged.stream().allMatch(Future::isDone));
        for (Future<Peer> meter : acknowledged) {
            meter.get();
        }
        assertThat(rig.stored()).hasSize(12 * large.length);
    }

    /** Each answer to the witness is a turn of the server's loop, in which it would read whatever it had room for. */
    private boolean hasStoppedReading(Peer witness) throws IOException {
        long before = rig.server().bufferedBytes();
        for (int turn = 0; turn < 200; turn++) {
            witness.send(PING).expect("PINGRESP");
        }
        return rig.server().bufferedBytes() == before;
    }
}
