package dev.weir.adapters.zmq;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.bus.Bus;
import dev.weir.domain.bus.Call;
import dev.weir.domain.bus.Frames;
import dev.weir.domain.bus.NackReason;
import dev.weir.domain.bus.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InProcessTest {
    private static final Call ECHO = Call.to("echo", Duration.ofSeconds(1));
    private static final Frames HI = Frames.ofText("hi");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void publicationsCrossBetweenTheProcessAndSockets() throws InterruptedException {
        var heard = new LinkedBlockingQueue<Frames>();
        Bus.Registration subscription = rig.bus().subscribe("in", heard::add);
        RawPeer subscriber = rig.subscriber("out");
        String longFrame = "x".repeat(300);

        rig.publisher().send("in/1", "", longFrame);
        assertThat(rig.bus().publish(Frames.ofText("out/1", longFrame))).isTrue();

        assertThat(heard.take()).isEqualTo(Frames.ofText("in/1", "", longFrame));
        assertThat(subscriber.receive()).containsExactly("out/1", longFrame);
        subscription.close();
        subscription.close();
        assertThat(rig.bus().stats().subscriptions()).isEqualTo(1);
    }

    @Test
    void requestsCrossBetweenTheProcessAndSockets() {
        rig.bus().serve("inside", 1, body -> completedFuture(Frames.ofText(body.text(0) + "!")));
        RawPeer worker = rig.worker("echo", 1);

        CompletableFuture<Outcome> outcome = rig.bus().request(ECHO, HI);
        worker.send(Wire.done(worker.receive().get(0)), "ho");

        assertThat(outcome.join()).isEqualTo(new Outcome.Reply(Frames.ofText("ho")));
        assertThat(rig.dealer().send("", "MDPC01", "inside", "a").receive()).endsWith("a!");
    }

    @Test
    void handlersThatBlockRunSideBySide() {
        var allThere = new Phaser(8);
        rig.bus().serve("echo", 8, body -> {
            allThere.arriveAndAwaitAdvance();
            return completedFuture(body);
        });

        List<CompletableFuture<Outcome>> outcomes =
                IntStream.range(0, 8).mapToObj(i -> rig.bus().request(ECHO, HI)).toList();

        assertThat(outcomes).map(CompletableFuture::join).containsOnly(new Outcome.Reply(HI));
    }

    @Test
    void eachWayOfFailingIsANackWithItsReason() {
        ZmqBus bus = rig.start(settings -> settings.maxMessageBytes(1_024));
        bus.serve("echo", 4, body -> switch (body.text(0)) {
            case "throw" -> throw new IllegalStateException("broken");
            case "large" -> completedFuture(Frames.of(new byte[2_000]));
            default -> new CompletableFuture<>();
        });

        assertThat(bus.request(ECHO, Frames.ofText("throw")).join())
                .isEqualTo(new Outcome.Nack(NackReason.FAILED, "broken"));
        assertThat(reason(bus.request(ECHO, Frames.ofText("large")))).isEqualTo(NackReason.FAILED);
        assertThat(reason(bus.request(ECHO, Frames.of(new byte[2_000])))).isEqualTo(NackReason.TOO_LARGE);

        CompletableFuture<Outcome> timed = bus.request(ECHO, HI);
        CompletableFuture<Outcome> untimed = bus.request(Call.to("echo", Duration.ZERO), HI);
        rig.awaitStats(stats -> stats.broker().pending() == 2);
        rig.passMs(1_000);
        assertThat(reason(timed)).isEqualTo(NackReason.TIMEOUT);
        bus.close();
        assertThat(reason(untimed)).isEqualTo(NackReason.BROKER_LOST);
        assertThat(reason(bus.request(ECHO, HI))).isEqualTo(NackReason.BROKER_LOST);
        assertThat(bus.publish(HI)).isFalse();
        assertThatThrownBy(() -> bus.subscribe("", message -> {})).hasMessage("the bus is closed");
    }

    @Test
    void aWithdrawnServiceStillAnswersItsJob() {
        var answer = new CompletableFuture<Frames>();
        Bus.Registration offer = rig.bus().serve("echo", 1, body -> answer);
        CompletableFuture<Outcome> outcome = rig.bus().request(ECHO, HI);

        offer.close();
        answer.complete(HI);

        assertThat(outcome.join()).isEqualTo(new Outcome.Reply(HI));
        assertThat(rig.bus().services()).isEmpty();
    }

    @Test
    void aBlockedListenerHasABoundedQueueAndOneThatThrowsGoesOn() {
        ZmqBus bus = rig.start(settings -> settings.subscriberQueueBytes(128 * 1024));
        var release = new CompletableFuture<Void>();
        var heard = new LinkedBlockingQueue<Frames>();
        bus.subscribe("", message -> {
            release.join();
            heard.add(message);
            throw new IllegalStateException("a listener's own fault");
        });

        IntStream.range(0, 100).forEach(i -> bus.publish(Frames.of(new byte[10_000])));
        BusStats stats = bus.stats();
        release.complete(null);

        assertThat(stats.delivered()).isBetween(12L, 14L).isEqualTo(100 - stats.dropped());
        Rig.await().until(() -> heard.size() == stats.delivered());
        rig.awaitStats(now -> now.usedBytes() < 1_000);
    }

    @Test
    void aPublisherThatIsSlowedIsToldWhenTooMuchWaits() {
        ZmqBus bus = rig.start(settings -> settings.memoryBytes(1024 * 1024).maxMessageBytes(64 * 1024));
        IntStream.range(0, 6).forEach(i -> rig.subscriber(""));
        Frames bulk = Frames.of(new byte[16_000]);
        long taken = 0;

        while (bus.stats().pauses() == 0) {
            taken += bus.publish(bulk) ? 1 : 0;
        }
        while (bus.publish(bulk)) {
            taken++;
        }

        long all = taken;
        assertThat(bus.stats().published()).isLessThan(all);
        rig.passUntil(5_000, stats -> stats.published() == all);
    }

    private static NackReason reason(CompletableFuture<Outcome> outcome) {
        return ((Outcome.Nack) outcome.join()).reason();
    }
}
