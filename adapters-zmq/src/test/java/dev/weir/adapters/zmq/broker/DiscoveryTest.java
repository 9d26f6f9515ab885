package dev.weir.adapters.zmq.broker;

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
    private static final Call RESENT = new Call(new ServiceName("map"), Duration.ZERO, true);

    private final BrokerRig rig = new BrokerRig(BrokerRules.DEFAULTS);
    private final Broker<String> broker = rig.broker;
    private final BrokerRig.Party client = rig.client();

    @Test
    void theJobsOfADeadWorkerAreNackedAtOnceOrResentInOrder() {
        BrokerRig.Party doomed = rig.worker("map", 3);
        client.ask(1, RESENT);
        client.ask(2, "map");
        client.ask(3, RESENT);
        client.ask(4, "map");
        broker.disconnect(doomed.peer);

        assertThat(client.outcomes).containsExactly("2 WORKER_LOST");
        assertThat(rig.isLive("map")).isFalse();
        assertThat(rig.worker("map", 1).work()).containsExactly("1", "3", "4");
    }

    @Test
    void aRequestThatKillsWorkersIsGivenUpAfterThree() {
        List<BrokerRig.Party> workers =
                Stream.generate(() -> rig.worker("map", 1)).limit(4).toList();
        client.ask(1, RESENT);
        workers.subList(0, 3).forEach(worker -> broker.disconnect(worker.peer));

        assertThat(workers).extracting(worker -> worker.jobs.size()).containsExactly(1, 1, 1, 0);
        assertThat(client.outcomes).containsExactly("1 WORKER_LOST");
    }

    @Test
    void aWithdrawnWorkerGetsNoMoreJobsButMayFinish() {
        BrokerRig.Party worker = rig.worker("map", 1);
        LongStream.of(1, 2).forEach(id -> client.ask(id, "map"));
        broker.offer(worker.peer, Map.of());

        assertThat(rig.isLive("map")).isFalse();
        assertThat(worker.work()).containsExactly("1");
        assertThat(client.outcomes).containsExactly("1 ok");
    }

    @Test
    void aDeclinedJobGoesFirstToTheNextWorkerThoughItAskedForNoResend() {
        BrokerRig.Party leaving = rig.worker("map", 1);
        LongStream.of(1, 2).forEach(id -> client.ask(id, "map"));
        broker.offer(leaving.peer, Map.of());
        broker.decline(leaving.peer, leaving.jobs.remove().token());

        assertThat(rig.worker("map", 1).work()).containsExactly("1", "2");
        assertThat(client.outcomes).containsExactly("1 ok", "2 ok");
    }

    @Test
    void aJobThatIsAlwaysDeclinedEndsWhenItsWaitDoes() {
        BrokerRig.Party worker = rig.worker("map", 1);
        client.ask(1, "map");
        for (int second = 0; second < 60; second++) {
            assertThat(client.outcomes).isEmpty();
            rig.passMs(1_000);
            broker.decline(worker.peer, worker.jobs.remove().token());
        }

        assertThat(client.outcomes).containsExactly("1 TIMEOUT");
    }

    @Test
    void anIdleWorkerThatFreezesBehindALiveOneExpires() {
        BrokerRig.Party live = rig.stockWorker("map");
        BrokerRig.Party frozen = rig.stockWorker("map");
        for (int i = 0; i < 3; i++) {
            assertThat(broker.services().get(0).instances()).isEqualTo(2);
            rig.passMs(2_500);
            broker.majordomoHeartbeat(live.peer);
        }
        LongStream.of(1, 2).forEach(id -> client.ask(id, "map"));

        assertThat(frozen.jobs).isEmpty();
        assertThat(live.work()).containsExactly("1", "2");
    }

    @Test
    void anExpiredWorkerIsToldAndItsAnswerRegistersItAgain() {
        BrokerRig.Party worker = rig.client();
        worker.hello(100, "map", 1);
        client.ask(1, "map");
        rig.passMs(400);
        assertThat(worker.heartbeats).containsExactly(false, false, false, true, true);
        assertThat(rig.isLive("map")).isFalse();

        worker.hello(100, "map", 1);
        client.ask(2, "map");
        worker.work();

        assertThat(worker.heartbeats).endsWith(false);
        assertThat(client.outcomes).containsExactly("1 WORKER_LOST", "2 ok");
    }

    @Test
    void aWorkerThatHeartbeatsMayTakeTenExpiriesOverAJob() {
        BrokerRig.Party worker = rig.client();
        worker.hello(0, "map", 1);
        client.ask(1, RESENT);
        for (int i = 0; i < 30; i++) {
            rig.passMs(2_500);
            worker.hello(0, "map", 1);
        }

        assertThat(worker.work()).containsExactly("1");
        assertThat(client.outcomes).containsExactly("1 ok");
    }

    @Test
    void aBusyStockWorkerExpiresOnlyAtTheJobDeadlineAndItsLateReplyBringsItBack() {
        BrokerRig.Party slow = rig.stockWorker("map");
        client.ask(1, RESENT);
        BrokerRig.Party spare = rig.worker("map", 1);
        rig.passMs(59_999);
        assertThat(spare.jobs).isEmpty();

        rig.passMs(1);
        assertThat(broker.services().get(0).instances()).isEqualTo(1);
        broker.majordomoReply(slow.peer, slow.jobs.getFirst().token(), "late");
        spare.work();

        assertThat(client.outcomes).containsExactly("1 ok");
        assertThat(broker.services().get(0).instances()).isEqualTo(2);
    }

    @Test
    void aSlowerStockWorkersIntervalIsLearnedAfterOneExpiry() {
        BrokerRig.Party worker = rig.stockWorker("map");
        for (int i = 0; i < 10; i++) {
            rig.passMs(10_000);
            assertThat(broker.majordomoHeartbeat(worker.peer)).isTrue();
        }
        assertThat(broker.counts().expiries()).isEqualTo(1);

        rig.passMs(30_000);
        assertThat(rig.isLive("map")).isFalse();
    }

    @Test
    void aFasterStockWorkerHasEachHeartbeatAnsweredButNoRally() {
        BrokerRig.Party worker = rig.stockWorker("map");
        for (int i = 0; i < 10; i++) {
            rig.passMs(100);
            broker.majordomoHeartbeat(worker.peer);
            broker.majordomoHeartbeat(worker.peer);
        }

        assertThat(worker.heartbeats).hasSize(10);
    }

    @Test
    void aWorkerThatHasLeftHearsNothingAndIsUnknown() {
        BrokerRig.Party worker = rig.stockWorker("map");
        broker.leave(worker.peer);
        rig.passMs(10_000);

        assertThat(worker.heartbeats).isEmpty();
        assertThat(broker.majordomoHeartbeat(worker.peer)).isFalse();
        assertThat(broker.services()).isEmpty();
    }

    @Test
    void aSecondReadyAReservedNameAndTooManyServicesAreRefused() {
        BrokerRig.Party worker = rig.stockWorker("map");
        Map<ServiceName, Integer> many =
                IntStream.range(0, 257).boxed().collect(Collectors.toMap(i -> new ServiceName("s" + i), i -> 1));

        assertThatThrownBy(() -> broker.majordomoReady(worker.peer, new ServiceName("other")))
                .hasMessage("a second READY");
        assertThatThrownBy(() -> rig.stockWorker("mmi.service")).hasMessageContaining("reserved");
        assertThatThrownBy(() -> broker.offer(client.peer, many)).hasMessageContaining("256");
        assertThat(broker.services()).hasSize(1);
    }
}
