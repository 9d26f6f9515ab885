package dev.weir.domain.bus.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.bus.Call;
import dev.weir.domain.bus.ServiceName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
    private static final Call RESENT = Call.to("map", Duration.ZERO).withResend();

    private final Bench bench = new Bench(BrokerRules.DEFAULTS);
    private final Broker<String> broker = bench.broker;
    private final Bench.Party client = bench.client();

    @Test
    void theJobsOfADeadWorkerAreNackedAtOnceOrResentInOrder() {
        Bench.Party doomed = bench.worker("map", 3);
        client.ask(1, RESENT);
        client.ask(2, "map");
        client.ask(3, RESENT);
        client.ask(4, "map");
        broker.disconnect(doomed.peer);

        assertThat(client.outcomes).containsExactly("2 WORKER_LOST");
        assertThat(bench.isLive("map")).isFalse();
        assertThat(bench.worker("map", 1).work()).containsExactly("1", "3", "4");
    }

    @Test
    void aRequestThatKillsWorkersIsGivenUpAfterThree() {
        List<Bench.Party> workers =
                Stream.generate(() -> bench.worker("map", 1)).limit(4).toList();
        client.ask(1, RESENT);
        workers.subList(0, 3).forEach(worker -> broker.disconnect(worker.peer));

        assertThat(workers).extracting(worker -> worker.jobs.size()).containsExactly(1, 1, 1, 0);
        assertThat(client.outcomes).containsExactly("1 WORKER_LOST");
    }

    @Test
    void aWithdrawnWorkerGetsNoMoreJobsButMayFinish() {
        Bench.Party worker = bench.worker("map", 1);
        LongStream.of(1, 2).forEach(id -> client.ask(id, "map"));
        broker.offer(worker.peer, Map.of());

        assertThat(bench.isLive("map")).isFalse();
        assertThat(worker.work()).containsExactly("1");
        assertThat(client.outcomes).containsExactly("1 ok");
    }

    @Test
    void aDeclinedJobGoesFirstToTheNextWorkerThoughItAskedForNoResend() {
        Bench.Party leaving = bench.worker("map", 1);
        LongStream.of(1, 2).forEach(id -> client.ask(id, "map"));
        broker.offer(leaving.peer, Map.of());
        broker.decline(leaving.peer, leaving.jobs.remove().token());

        assertThat(bench.worker("map", 1).work()).containsExactly("1", "2");
        assertThat(client.outcomes).containsExactly("1 ok", "2 ok");
    }

    @Test
    void aJobThatIsAlwaysDeclinedEndsWhenItsWaitDoes() {
        Bench.Party worker = bench.worker("map", 1);
        client.ask(1, "map");
        for (int second = 0; second < 60; second++) {
            assertThat(client.outcomes).isEmpty();
            bench.passMs(1_000);
            broker.decline(worker.peer, worker.jobs.remove().token());
        }

        assertThat(client.outcomes).containsExactly("1 TIMEOUT");
    }

    @Test
    void anIdleWorkerThatFreezesBehindALiveOneExpires() {
        Bench.Party live = bench.stockWorker("map");
        Bench.Party frozen = bench.stockWorker("map");
        for (int i = 0; i < 3; i++) {
            assertThat(broker.services().get(0).instances()).isEqualTo(2);
            bench.passMs(2_500);
            broker.stockHeartbeat(live.peer);
        }
        LongStream.of(1, 2).forEach(id -> client.ask(id, "map"));

        assertThat(frozen.jobs).isEmpty();
        assertThat(live.work()).containsExactly("1", "2");
    }

    @Test
    void anExpiredWorkerIsToldAndItsAnswerRegistersItAgain() {
        Bench.Party worker = bench.client();
        worker.hello(100, "map", 1);
        client.ask(1, "map");
        bench.passMs(400);
        assertThat(worker.heartbeats).containsExactly(false, false, false, true, true);
        assertThat(bench.isLive("map")).isFalse();

        worker.hello(100, "map", 1);
        client.ask(2, "map");
        worker.work();

        assertThat(worker.heartbeats).endsWith(false);
        assertThat(client.outcomes).containsExactly("1 WORKER_LOST", "2 ok");
    }

    @Test
    void aWorkerThatHeartbeatsMayTakeTenExpiriesOverAJob() {
        Bench.Party worker = bench.client();
        worker.hello(0, "map", 1);
        client.ask(1, RESENT);
        for (int i = 0; i < 30; i++) {
            bench.passMs(2_500);
            worker.hello(0, "map", 1);
        }

        assertThat(worker.work()).containsExactly("1");
        assertThat(client.outcomes).containsExactly("1 ok");
    }

    @Test
    void aBusyStockWorkerExpiresOnlyAtTheJobDeadlineAndItsLateReplyBringsItBack() {
        Bench.Party slow = bench.stockWorker("map");
        client.ask(1, RESENT);
        Bench.Party spare = bench.worker("map", 1);
        bench.passMs(59_999);
        assertThat(spare.jobs).isEmpty();

        bench.passMs(1);
        assertThat(broker.services().get(0).instances()).isEqualTo(1);
        broker.stockReply(slow.peer, slow.jobs.getFirst().token(), "late");
        spare.work();

        assertThat(client.outcomes).containsExactly("1 ok");
        assertThat(broker.services().get(0).instances()).isEqualTo(2);
    }

    @Test
    void aSlowerStockWorkersIntervalIsLearnedAfterOneExpiry() {
        Bench.Party worker = bench.stockWorker("map");
        for (int i = 0; i < 10; i++) {
            bench.passMs(10_000);
            assertThat(broker.stockHeartbeat(worker.peer)).isTrue();
        }
        assertThat(broker.counts().expiries()).isEqualTo(1);

        bench.passMs(30_000);
        assertThat(bench.isLive("map")).isFalse();
    }

    @Test
    void aFasterStockWorkerHasEachHeartbeatAnsweredButNoRally() {
        Bench.Party worker = bench.stockWorker("map");
        for (int i = 0; i < 10; i++) {
            bench.passMs(100);
            broker.stockHeartbeat(worker.peer);
            broker.stockHeartbeat(worker.peer);
        }

        assertThat(worker.heartbeats).hasSize(10);
    }

    @Test
    void aWorkerThatHasLeftHearsNothingAndIsUnknown() {
        Bench.Party worker = bench.stockWorker("map");
        broker.leave(worker.peer);
        bench.passMs(10_000);

        assertThat(worker.heartbeats).isEmpty();
        assertThat(broker.stockHeartbeat(worker.peer)).isFalse();
        assertThat(broker.services()).isEmpty();
    }

    @Test
    void aSecondReadyAReservedNameAndTooManyServicesAreRefused() {
        Bench.Party worker = bench.stockWorker("map");
        Map<ServiceName, Integer> many =
                IntStream.range(0, 257).boxed().collect(Collectors.toMap(i -> new ServiceName("s" + i), i -> 1));

        assertThatThrownBy(() -> broker.stockReady(worker.peer, new ServiceName("other")))
                .hasMessage("a second READY");
        assertThatThrownBy(() -> bench.stockWorker("mmi.service")).hasMessageContaining("reserved");
        assertThatThrownBy(() -> broker.offer(client.peer, many)).hasMessageContaining("256");
        assertThat(broker.services()).hasSize(1);
    }
}
