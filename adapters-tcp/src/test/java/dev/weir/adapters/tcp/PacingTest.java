package dev.weir.adapters.tcp;

import static dev.weir.adapters.tcp.Frames.numbered;
import static dev.weir.adapters.tcp.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.application.Role;
import dev.weir.domain.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PacingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Peer slowedTo(long intervalMs) throws IOException {
        rig.core.time(rig.clock);
        rig.start().register("meter", device -> device.withMinIntervalMs(intervalMs));
        return rig.device("meter");
    }

    @Test
    void aDeviceThatIgnoresItsPauseIsNotReadUntilThePauseIsOver() throws IOException {
        Peer device = slowedTo(5_000);
        assertThat(device.send(numbered(1)).answer()).isEqualTo("ACK 1 5000");

        device.send(numbered(2));
        rig.clock.advance(Duration.ofMillis(4_999));
        rig.catchUp();
        assertThat(rig.framesPut()).isOne();
        assertThat(rig.server.stats().bufferedBytes()).isZero();

        rig.clock.advance(Duration.ofMillis(1));
        assertThat(device.answer()).isEqualTo("ACK 2 5000");
    }

    @Test
    void aLongPauseHoldsTheSocketForTenSecondsAndBusyTellsWhatIsLeft() throws IOException {
        Peer device = slowedTo(60_000);
        assertThat(device.send(numbered(1)).answer()).isEqualTo("ACK 1 60000");

        device.send(numbered(2));
        rig.clock.advance(Duration.ofSeconds(10));
        assertThat(device.answer()).isEqualTo("BUSY 2 50000");
        assertThat(rig.stored()).hasSize(1);

        rig.clock.advance(Duration.ofSeconds(50));
        assertThat(device.send(numbered(2)).answer()).isEqualTo("ACK 2 60000");
        assertThat(rig.stored()).hasSize(2);
    }

    @Test
    void framesAlreadySentBehindABusyOneGetBusyInOrderWithoutReachingTheCore() throws IOException {
        Peer device = slowedTo(5_000).send(numbered(1, 200));

        assertThat(device.answer()).isEqualTo("ACK 1 5000");
        for (int number = 2; number <= 200; number++) {
            assertThat(device.answer()).isEqualTo("BUSY " + number + " 5000");
        }
        assertThat(rig.framesPut()).isLessThanOrEqualTo(64);
        assertThat(rig.stored()).extracting(Message::messageId).containsExactly("1");
    }

    @Test
    void timeSpentHeldIsNotIdleTime() throws IOException {
        rig.core.time(rig.clock);
        rig.start(server -> server.idleTimeout(Duration.ofSeconds(2)));
        rig.register("meter", device -> device.withMinIntervalMs(5_000));
        Peer quiet = rig.device("quiet");
        Peer held = rig.device("meter");
        assertThat(held.send(numbered(1)).answer()).isEqualTo("ACK 1 5000");

        rig.clock.advance(Duration.ofSeconds(6));

        assertThat(quiet.readToEnd()).isEmpty();
        assertThat(held.send(numbered(2)).answer()).isEqualTo("ACK 2 5000");
    }

    @Test
    void aGrowingBacklogBringsPausesThenBusyAndSettlingEndsBoth() throws IOException {
        rig.core.roles(Set.of(Role.RECEIVE)).maxBacklog(100);
        Peer device = rig.start(server -> server.maxHold(Duration.ZERO)).device("meter");

        var answers = new ArrayList<String>();
        do {
            answers.add(device.send(numbered(answers.size() + 1)).answer());
        } while (answers.get(answers.size() - 1).startsWith("ACK") && answers.size() <= 100);

        int refused = answers.size();
        assertThat(answers.subList(0, 40)).isEqualTo(Peer.acks(1, 40));
        assertThat(answers.get(refused - 2)).matches("ACK \\d+ [1-9]\\d*");
        assertThat(answers.get(refused - 1)).matches("BUSY " + refused + " [1-9]\\d*");
        assertThat(rig.stored()).hasSize(refused - 1);
        eventually().until(() -> device.send(numbered(refused)).answer().equals("ACK " + refused + " 0"));
        assertThat(rig.stored()).hasSize(refused);
    }
}
