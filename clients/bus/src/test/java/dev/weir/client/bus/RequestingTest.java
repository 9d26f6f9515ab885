package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.PATIENCE;
import static dev.weir.client.bus.RealBus.reasonOf;
import static dev.weir.client.bus.RealBus.reply;
import static dev.weir.client.bus.RealBus.request;
import static dev.weir.client.bus.RealBus.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RequestingTest {
    @RegisterExtension
    final RealBus bus = new RealBus();

    @BeforeEach
    void start() {
        bus.start();
    }

    @Test
    void framesOfAnyBytesComeBackExactThoughTheCallerReusesItsArray() throws Exception {
        bus.worker("Zähler 水", 1, Job::body);
        byte[] all = new byte[256];
        IntStream.range(0, 256).forEach(i -> all[i] = (byte) i);
        Body body = Body.of(all, new byte[0], new byte[] {7});
        all[1] = 0;

        var reply = (Outcome.Reply) bus.connect().call(Request.of("Zähler 水", body, PATIENCE));

        assertThat(reply.body()).isEqualTo(body);
        assertThat(reply.body().frameCount()).isEqualTo(3);
        assertThat(reply.body().frame(0)).hasSize(256).startsWith(0, 1, 2).endsWith(255);
    }

    @Test
    void repliesInAnyOrderFindTheirRequests() throws Exception {
        BusClient client = bus.connect();
        var held = new ConcurrentHashMap<String, CompletableFuture<Body>>();
        client.serveAsync("held", 2, job -> held.computeIfAbsent(job.body().text(), text -> new CompletableFuture<>()));
        var first = client.callAsync(request("held", "first"));
        var second = client.callAsync(request("held", "second"));
        until(() -> held.size() == 2);

        held.get("second").complete(Body.of("2"));
        assertThat(second.get()).isEqualTo(reply("2"));
        assertThat(first).isNotDone();
        held.get("first").complete(Body.of("1"));
        assertThat(first.get()).isEqualTo(reply("1"));
    }

    @Test
    void aNackTellsAnAbsentServiceFromASlowOne() throws Exception {
        BusClient client = bus.connect();
        client.serveAsync("slow", 1, job -> new CompletableFuture<>());
        Duration brief = Duration.ofMillis(100);

        assertThat(reasonOf(client.call(Request.of("absent", Body.EMPTY, brief))))
                .isEqualTo(NackReason.NO_SERVICE);
        assertThat(reasonOf(client.call(Request.of("slow", Body.EMPTY, brief)))).isEqualTo(NackReason.TIMEOUT);
    }

    @Test
    void theLargestRequestPassesAndOneByteMoreGetsANack() throws Exception {
        BusClient client = bus.worker("echo", 1, Job::body);
        String fitting = "x".repeat((1 << 20) - (2 + 24) - 9);

        assertThat(client.call(request("echo", fitting))).isEqualTo(reply(fitting));
        assertThat(client.call(request("echo", fitting + "x")))
                .isEqualTo(new Outcome.Nack(
                        NackReason.TOO_LARGE, "the message takes 1048577 bytes; the bus's limit is 1048576"));
        assertThat(reasonOf(client.call(Request.of("echo", Body.of(new byte[1_024][0]), PATIENCE))))
                .isEqualTo(NackReason.TOO_LARGE);
        assertThat(client.status().connectionsLost()).isZero();
    }

    @Test
    void aHundredThousandRequestsSentBeforeAnyIsReadAllGetTheirReplies() throws Exception {
        bus.worker("echo", 64, Job::body);
        BusClient client = bus.connect();

        List<CompletableFuture<Outcome>> calls = IntStream.range(0, 100_000)
                .mapToObj(number -> client.callAsync(request("echo", Integer.toString(number))))
                .toList();

        for (int number = 0; number < calls.size(); number++) {
            assertThat(calls.get(number).get()).isEqualTo(reply(Integer.toString(number)));
        }
    }

    @Test
    void aStuckStageHoldsUpNoBlockingCallAndRepliesPastTheRoomBecomeNacks() throws Exception {
        bus.worker("echo", 1, Job::body);
        BusClient client = bus.connect(builder -> builder.queueBytes(1_000));
        var firstReply = new CompletableFuture<Body>();
        var stuck = new CompletableFuture<Void>();
        var release = new CompletableFuture<Void>();
        client.serveAsync("held", 1, job -> firstReply);
        client.callAsync(request("held", "")).thenRun(() -> {
            stuck.complete(null);
            release.join();
        });
        firstReply.complete(Body.EMPTY);
        stuck.get();

        var large = client.callAsync(request("echo", "x".repeat(1_000)));
        until(() -> bus.stats().broker().replies() == 2);
        var small = client.callAsync(request("echo", "small"));
        assertThat(client.call(request("echo", "blocking"))).isEqualTo(reply("blocking"));
        release.complete(null);

        assertThat(large.get()).isInstanceOf(Outcome.Reply.class);
        assertThat(reasonOf(small.get())).isEqualTo(NackReason.OVERLOADED);
    }
}
