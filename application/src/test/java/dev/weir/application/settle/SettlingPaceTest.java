package dev.weir.application.settle;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.application.monitor.Gauges;
import dev.weir.application.monitor.Meters;
import dev.weir.application.monitor.QuarantineRoom;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Origin;
import dev.weir.domain.message.Payload;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.staging.BatchFormat;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.memory.MemoryStorage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettlingPaceTest {
    @ParameterizedTest
    @CsvSource({
        "1000, 1000000, 2",
        "8000, 1000000, 17",
        "12000, 1000000, 2400",
        "60000, 1000000, 12000",
        "60000, 10000, 300"
    })
    void settlementsGrowOnlyUnderLoadAndStayFarBelowTheBacklogsLimit(long perSecond, long maxBacklog, long size) {
        var pace = new SettlingPace(maxBacklog);
        long messages = 1;
        for (int settlement = 0; settlement < 100; settlement++) {
            long workNanos = MILLISECONDS.toNanos(2) + MICROSECONDS.toNanos(8 * messages);
            long periodNanos = workNanos + pace.restNanos(messages, workNanos);
            messages = perSecond * periodNanos / SECONDS.toNanos(1);
        }

        assertThat(messages).isEqualTo(size);
    }

    @ParameterizedTest
    @CsvSource({"10, 1, 1", "19999, 1, 200", "20000, 1, 0", "20, 250000, 0"})
    void theSettlerRestsUnlessItsSettlementWasFull(int messages, int payloadBytes, long restMs) {
        var storage = new MemoryStorage();
        var clock = new ManualClock();
        var settler = new Settler(
                storage,
                new SettlementPlanner(storage, UnknownDevicePolicy.REGISTER, clock),
                new PayloadDecoder(null, payloadBytes, clock),
                new Gauges(storage, () -> Long.MAX_VALUE, new QuarantineRoom(1, 1), clock),
                new Meters(clock, Monitor.NONE),
                Long.MAX_VALUE,
                () -> {});
        Message message = Message.keyed(DeviceId.of("meter"), "1", Payload.of("", new byte[payloadBytes]));
        byte[] packed = BatchFormat.pack(Collections.nCopies(messages, message), 0, new Origin(true, "host", false));
        storage.staging().append(List.of(new StagedBatch(new BatchId(1, 1), messages, 0, packed)));

        settler.step(Fence.NONE);

        var rests = new ArrayList<Long>();
        settler.rest(rests::add);
        assertThat(rests).containsExactly(MILLISECONDS.toNanos(restMs));
    }

    @Test
    void aSlowStoreGetsNoRest() {
        assertThat(new SettlingPace(Long.MAX_VALUE).restNanos(3_000, SECONDS.toNanos(1)))
                .isZero();
    }
}
