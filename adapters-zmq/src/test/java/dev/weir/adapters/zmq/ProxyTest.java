package dev.weir.adapters.zmq;

import static dev.weir.adapters.zmq.Wire.command;
import static dev.weir.adapters.zmq.Wire.message;
import static dev.weir.adapters.zmq.Wire.numberAt;
import static dev.weir.adapters.zmq.Wire.pulseTopic;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProxyTest {
    private static final int MIB = 1024 * 1024;
    private static final String BULK = "x".repeat(16 * 1024);

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aMessageGoesOnceToEachSubscriberWithAMatchingPrefix() {
        RawPeer overlapping = rig.subscriber("a").send("\1ab").send("\1").sync();
        RawPeer narrow = rig.subscriber("ab");

        rig.publisher().send("a", "b").send("abc", "", "\0").send("").sync();

        assertThat(overlapping.receive()).containsExactly("a", "b");
        assertThat(overlapping.receive()).containsExactly("abc", "", "\0");
        assertThat(overlapping.receive()).containsExactly("");
        assertThat(narrow.receive()).containsExactly("abc", "", "\0");
        overlapping.sync();
        narrow.sync();
        assertThat(rig.bus().stats().delivered()).isEqualTo(4);
    }

    @Test
    void eitherFormOfCancellationEndsASubscriptionHoweverOftenItWasMade() {
        RawPeer subscriber = rig.subscriber("a").send("\1a").send("\1b").send("\1c");
        subscriber.write(command("CANCEL", "a")).send("\0b").send("\0never").sync();

        rig.publisher().send("a").send("b").send("c");

        assertThat(subscriber.receive()).containsExactly("c");
        subscriber.close();
        rig.awaitStats(stats -> stats.subscriptions() == 0 && stats.usedBytes() == 0);
    }

    @Test
    void aStalledSubscriberCostsTheOtherNothingAndLearnsWhatItMissed() {
        rig.start(settings -> settings.subscriberQueueBytes(MIB));
        RawPeer stalled = rig.subscriber("");
        RawPeer reader = rig.subscriber("");
        RawPeer publisher = rig.publisher();

        for (int i = 0; i < 1_000; i++) {
            publisher.send("n" + i, BULK);
            assertThat(reader.receive()).containsExactly("n" + i, BULK);
        }

        BusStats stats = rig.bus().stats();
        assertThat(stats.dropped()).isPositive().isEqualTo(2_000 - stats.delivered());
        assertThat(stats.usedBytes()).isLessThan(MIB + MIB / 4);
        stalled.send("\1" + pulseTopic(0));
        for (long i = stats.dropped(); i < 1_000; i++) {
            assertThat(stalled.receive()).hasSize(2).endsWith(BULK);
        }
        assertThat(numberAt(stalled.receive().get(1), 8)).isEqualTo(stats.dropped());
    }

    @Test
    void aPulseComesAtOnceAndEachIntervalToItsSubscriberAloneAndCannotBeForged() {
        RawPeer other = rig.subscriber("");
        RawPeer subscriber = rig.subscriber("a").send("\1" + pulseTopic(500) + "1");
        List<String> first = subscriber.receive();

        rig.publisher().send(pulseTopic(500) + "1", "forged").sync();
        rig.passMs(500);

        assertThat(subscriber.receive()).isEqualTo(first).startsWith(pulseTopic(500) + "1");
        subscriber.send("\1" + pulseTopic(500) + "2").send("\0" + pulseTopic(500) + "1");
        assertThat(subscriber.receive()).containsExactly(pulseTopic(500) + "2", first.get(1));
        rig.passMs(500);
        assertThat(subscriber.receive()).containsExactly(pulseTopic(500) + "2", first.get(1));
        assertThat(other.sync().send("\1" + pulseTopic(0)).receive().get(1)).isNotEqualTo(first.get(1));
    }

    @Test
    void aSenderPastItsRateIsSlowedLosesNothingAndHoldsUpNobodyElse() {
        rig.start(settings -> settings.senderRate(100, 0));
        RawPeer subscriber = rig.subscriber("");
        RawPeer heavy = rig.publisher();
        IntStream.range(0, 150).forEach(i -> heavy.send("n" + i));

        IntStream.range(0, 100).forEach(i -> assertThat(subscriber.receive()).containsExactly("n" + i));
        rig.publisher().send("quiet");
        assertThat(subscriber.receive()).containsExactly("quiet");
        rig.passMs(1_000);

        IntStream.range(100, 150).forEach(i -> assertThat(subscriber.receive()).containsExactly("n" + i));
        assertThat(rig.bus().stats().pauses()).isPositive();
    }

    @Test
    void asMemoryFillsTheHeavySenderIsPausedTheQuietIsServedAndStalledPeersGo() {
        rig.start(settings -> settings.memoryBytes(2 * MIB).maxMessageBytes(MIB / 8));
        IntStream.range(0, 6).forEach(i -> rig.subscriber("bulk"));
        RawPeer listener = rig.subscriber("quiet");
        RawPeer heavy = rig.publisher();
        var flood = CompletableFuture.runAsync(
                () -> heavy.write(message("bulk", BULK).repeat(1_000)));

        rig.awaitStats(stats -> stats.pauses() > 0);
        long published = rig.bus().stats().published();
        rig.publisher().send("quiet");

        assertThat(listener.receive()).containsExactly("quiet");
        assertThat(rig.bus().stats().published()).isEqualTo(published + 1).isLessThan(1_000);
        rig.passUntil(5_000, stats -> stats.published() == 1_001);
        flood.join();
        assertThat(rig.bus().stats().peersDropped()).isBetween(1L, 6L);
        listener.sync();
    }

    @Test
    void manyLargeMessagesAtOnceTakeTurnsAndAllArrive() {
        rig.start(settings -> settings.memoryBytes(8 * MIB));
        String large = message("x".repeat(MIB - 9));
        List<RawPeer> publishers =
                IntStream.range(0, 20).mapToObj(i -> rig.publisher()).toList();
        publishers.forEach(publisher -> publisher.write(large.substring(0, 1_000)));

        publishers.forEach(publisher -> new Thread(() -> publisher.write(large.substring(1_000))).start());

        rig.awaitStats(stats -> stats.published() == 20);
        assertThat(rig.bus().stats().peersDropped()).isZero();
    }

    @Test
    void aBurstToManySubscribersIsNotDroppedForWantOfAFlush() {
        rig.start(settings -> settings.memoryBytes(MIB).maxMessageBytes(MIB / 8));
        List<RawPeer> subscribers =
                IntStream.range(0, 100).mapToObj(i -> rig.subscriber("")).toList();
        String burst = message("y".repeat(98)).repeat(300);

        rig.publisher().write(burst);

        subscribers.forEach(
                subscriber -> assertThat(subscriber.read(burst.length())).isEqualTo(burst));
    }

    @Test
    void oneSubscribersPrefixesHaveALimit() throws Exception {
        rig.start(settings -> settings.memoryBytes(MIB).maxMessageBytes(MIB / 8));
        var wire = new StringBuilder();
        IntStream.range(0, 700).forEach(i -> wire.append(command("SUBSCRIBE", "t" + i)));

        rig.subscriber("").write(wire.toString()).awaitDrop();

        rig.awaitStats(stats -> stats.subscriptions() == 0 && stats.usedBytes() == 0);
    }
}
