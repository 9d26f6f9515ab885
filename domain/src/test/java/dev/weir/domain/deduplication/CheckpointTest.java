package dev.weir.domain.deduplication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.staging.BatchId;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CheckpointTest {
    private static final DeviceId ERASED = DeviceId.of("erased");
    private static final Map<DeviceId, Erasure> MARKERS = Map.of(ERASED, new Erasure(ERASED, 100, false));
    private static final Checkpoint CHECKPOINT = new Checkpoint(7, Set.of(new BatchId(1, 1)), MARKERS);

    @Test
    void anErasureCoversWhatItsDeviceSentUpToTheRequest() {
        assertThat(CHECKPOINT.erases(arrival(ERASED, 100))).isTrue();
        assertThat(CHECKPOINT.erases(arrival(ERASED, 101))).isFalse();
        assertThat(CHECKPOINT.erases(arrival(DeviceId.of("other"), 100))).isFalse();
    }

    @Test
    void theNextCheckpointKeepsTheMarkersAndOnlyTheNewBatches() {
        Set<BatchId> next = Set.of(new BatchId(2, 1));

        assertThat(CHECKPOINT.after(next)).isEqualTo(new Checkpoint(8, next, MARKERS));
    }

    private static Arrival arrival(DeviceId device, long receivedAtMs) {
        return new Arrival(Message.timed(device, "1", 0, Payload.json("1")), receivedAtMs, true);
    }
}
