package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.HOUR;
import static dev.weir.client.bus.RealBus.PATIENCE;
import static dev.weir.client.bus.RealBus.isOffered;
import static dev.weir.client.bus.RealBus.passTime;
import static dev.weir.client.bus.RealBus.reply;
import static dev.weir.client.bus.RealBus.request;
import static dev.weir.client.bus.RealBus.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ServingTest {
    private static final Duration BUS_HEARTBEAT = Duration.ofMillis(400);
    private static final Duration QUICK_HEARTBEAT = Duration.ofMillis(100);

    @RegisterExtension
    final RealBus bus = new RealBus();

    @BeforeEach
    void start() {
        bus.start(builder -> builder.heartbeat(BUS_HEARTBEAT));
    }

    @Test
    void whateverGoesWrongInAHandlerReachesTheCallerAndFreesTheInstance() throws Exception {
        BusClient client = bus.worker("moody", 1, job -> switch (job.body().text()) {
            case "checked" -> throw new IOException("the disk is full");
            case "error" -> throw new StackOverflowError();
            case "null" -> null;
            case "much" -> Body.of(new byte[1 << 20]);
            default -> job.body();
        });

        assertThat(client.call(request("moody", "checked"))).isEqualTo(failed("the disk is full"));
        assertThat(client.call(request("moody", "error"))).isEqualTo(failed("java.lang.StackOverflowError"));
        assertThat(client.call(request("moody", "null"))).isEqualTo(failed("the handler's reply is null"));
        assertThat(client.call(request("moody", "much")))
                .isEqualTo(failed("the message takes 1048601 bytes; the bus's limit is 1048576"));
        assertThat(client.call(request("moody", "fine"))).isEqualTo(reply("fine"));
    }

    @Test
    void instancesRunAtOnce() throws Exception {
        var allFour = new CyclicBarrier(4);
        BusClient client = bus.worker("meet", 4, job -> Body.of(Integer.toString(allFour.await())));

        var calls = Stream.generate(() -> client.callAsync(request("meet", "")))
                .limit(4)
                .toList();

        assertThat(calls.stream().map(CompletableFuture::join))
                .containsExactlyInAnyOrder(reply("0"), reply("1"), reply("2"), reply("3"));
    }

    @Test
    void aHandlerKnowsItsTimeLeftAndMayCallAnotherService() throws Exception {
        BusClient client = bus.worker(
                "inner", 1, job -> Body.of(job.timeLeft().orElseThrow().toString()));
        client.serve("outer", 1, job -> ((Outcome.Reply) client.call(request("inner", ""))).body());

        var reply = (Outcome.Reply) client.call(request("outer", ""));

        assertThat(Duration.parse(reply.body().text())).isBetween(HOUR.minus(PATIENCE), HOUR);
    }

    @Test
    void aJobTenTimesAsLongAsTheExpiryRunsOnceAndIsAnswered() throws Exception {
        BusClient client = bus.connect();
        BusClient worker = bus.connect(builder -> builder.heartbeat(QUICK_HEARTBEAT));
        var runs = new AtomicInteger();
        worker.serve("long", 1, job -> {
            runs.incrementAndGet();
            passTime(client, QUICK_HEARTBEAT.multipliedBy(10 * 3));
            return job.body();
        });

        assertThat(client.call(request("long", "done").withResend())).isEqualTo(reply("done"));
        assertThat(runs).hasValue(1);
    }

    @Test
    void workersQuickerAndSlowerThanTheBrokerStayConnected() throws Exception {
        BusClient client = bus.connect();
        BusClient quick = bus.connect(builder -> builder.heartbeat(QUICK_HEARTBEAT));
        BusClient slow = bus.connect(builder -> builder.heartbeat(HOUR));
        quick.serve("quick", 1, Job::body);
        slow.serve("slow", 1, Job::body);

        passTime(client, BUS_HEARTBEAT.multipliedBy(4));

        assertThat(isOffered(client, "quick") && isOffered(client, "slow")).isTrue();
        assertThat(quick.status().connectionsLost() + slow.status().connectionsLost())
                .isZero();
        assertThat(bus.stats().broker().expiries()).isZero();
    }

    @Test
    void aWithdrawnServiceIsGoneButItsJobInHandIsAnsweredEvenJustBeforeTheClose() throws Exception {
        BusClient client = bus.connect();
        BusClient worker = bus.connect(builder -> builder.linger(PATIENCE));
        var answer = new CompletableFuture<Body>();
        worker.serveAsync("leaving", 1, job -> answer);
        var call = client.callAsync(request("leaving", ""));
        until(() -> answer.getNumberOfDependents() > 0);

        worker.withdraw("leaving");
        worker.sync(PATIENCE);
        assertThat(isOffered(client, "leaving")).isFalse();
        answer.complete(Body.of("done"));
        worker.close();

        assertThat(call.get()).isEqualTo(reply("done"));
    }

    @Test
    void aServiceThatIsHandedFromWorkerToWorkerUnderLoadFailsNoCall() throws Exception {
        BusClient client = bus.connect();
        List<BusClient> workers = List.of(bus.connect(), bus.connect());
        var calls = new ArrayList<CompletableFuture<Outcome>>();
        workers.get(0).serve("echo", 1_000, Job::body);
        workers.get(0).sync(PATIENCE);

        for (int turn = 0; turn < 20; turn++) {
            BusClient heir = workers.get((turn + 1) % 2);
            heir.serve("echo", 1_000, Job::body);
            heir.sync(PATIENCE);
            for (int i = 0; i < 200; i++) {
                calls.add(client.callAsync(request("echo", "hi")));
            }
            workers.get(turn % 2).withdraw("echo");
        }

        assertThat(calls.stream().map(CompletableFuture::join).distinct()).containsExactly(reply("hi"));
    }

    @Test
    void aClientOffers256ServicesWithTheLongestNamesAndNoMore() throws Exception {
        BusClient client = bus.connect();
        for (int i = 0; i < 256; i++) {
            client.serve("%0255d".formatted(i), 65_535, Job::body);
        }

        assertThatThrownBy(() -> client.serve("one more", 1, Job::body)).isInstanceOf(BusFullException.class);
        assertThat(client.call(request("%0255d".formatted(255), "last"))).isEqualTo(reply("last"));
    }

    private static Outcome failed(String text) {
        return new Outcome.Nack(NackReason.FAILED, text);
    }
}
