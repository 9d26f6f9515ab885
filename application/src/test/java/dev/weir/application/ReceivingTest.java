package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.assertBusy;
import static dev.weir.application.SteppedWeir.assertRefused;
import static dev.weir.application.SteppedWeir.message;
import static dev.weir.application.SteppedWeir.messages;
import static dev.weir.domain.reception.Receipt.Accepted.CARRY_ON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Receipt.Refused.Reason;
import dev.weir.domain.reception.Sender;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.testkit.fault.FaultyStorage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReceivingTest {
    private final SteppedWeir node = SteppedWeir.receivingOnly();

    @Test
    void theAcknowledgementComesOnlyAfterTheCommit() {
        CompletableFuture<Receipt> receipt = node.weir.receive(message(1));
        var answeredDuringCommit = new ArrayList<Boolean>();
        node.storage.once("staging.append", call -> {
            call.proceed();
            answeredDuringCommit.add(receipt.isDone());
            return null;
        });

        node.work();

        assertThat(answeredDuringCommit).containsExactly(false);
        assertThat(receipt).isCompletedWithValue(CARRY_ON);
        assertThat(node.backlog()).isOne();
    }

    @Test
    void theCallersThreadNeverTouchesStorage() {
        int before = node.storage.calls(FaultyStorage.ANY);

        assertThat(node.weir.receive(message(1))).isNotDone();

        assertThat(node.storage.calls(FaultyStorage.ANY)).isEqualTo(before);
    }

    @Test
    void framesThatWaitTogetherShareOneLookupAndOneCommitInBatchesOfAThousand() {
        List<CompletableFuture<Receipt>> receipts = IntStream.range(0, 250)
                .mapToObj(i -> DeviceId.of("device-" + i))
                .map(id -> node.weir.reception().receive(Sender.of(id, ""), List.of(messages(id, 0, 10))))
                .toList();

        node.work();

        assertThat(receipts).allMatch(receipt -> CARRY_ON.equals(receipt.getNow(null)));
        assertThat(node.storage.calls("registry.findAll")).isOne();
        assertThat(node.storage.calls("staging.append")).isOne();
        assertThat(staged()).extracting(StagedBatch::messageCount).containsExactly(1000, 1000, 500);
    }

    @Test
    void twoNodesInOneMillisecondNeverUseOneBatchId() {
        SteppedWeir neighbour = node.another(builder -> builder.roles(Set.of(Role.RECEIVE)));

        List.of(node, neighbour, node, neighbour).forEach(one -> one.send(message(1)));

        assertThat(staged()).hasSize(4);
    }

    @Test
    void aGreetingChecksTheSenderAndStagesNothing() {
        node.weir.devices().save(METER, device -> device.withSecret("sesame"));
        var right = node.weir.reception().greet(Sender.of(METER, "sesame"));
        var wrong = node.weir.reception().greet(Sender.of(METER, "barley"));

        node.work();

        assertThat(right).isCompletedWithValue(CARRY_ON);
        assertRefused(wrong.getNow(null), Reason.WRONG_SECRET);
        assertThat(node.storage.calls("staging.append")).isZero();
    }

    @Test
    void aChangedSecretOrADisabledDeviceHoldsOnAnOpenConnection() {
        node.weir.devices().save(METER, device -> device.withSecret("sesame"));
        Sender connection = Sender.of(METER, "sesame");
        assertThat(node.send(connection, message(1))).isEqualTo(CARRY_ON);

        node.weir.devices().save(METER, device -> device.withEnabled(false));
        assertRefused(node.send(connection, message(2)), Reason.DISABLED);

        node.weir.devices().save(METER, device -> device.withEnabled(true).withSecret("barley"));
        assertRefused(node.send(connection, message(2)), Reason.WRONG_SECRET);
        assertThat(node.backlog()).isOne();
    }

    @Test
    void aSenderCannotSpeakForAnotherDevice() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> node.send(message(1), message(DeviceId.of("other"), 1)))
                .withMessageContaining("cannot send a message of \"other\"");
    }

    @Test
    void oneOversizedPayloadRefusesItsWholeFrame() {
        Message largest = Message.keyed(METER, "a", Payload.of("", new byte[256 * 1024]));
        Message oversized = Message.keyed(METER, "b", Payload.of("", new byte[256 * 1024 + 1]));

        assertThat(node.send(message(1), oversized))
                .isEqualTo(new Receipt.Refused(Reason.TOO_LARGE, "the payload has 262145 bytes; the limit is 262144"));
        assertThat(node.backlog()).isZero();
        assertThat(node.send(largest)).isEqualTo(CARRY_ON);
    }

    /** The id and the media type are sent once, and staged with each record. */
    @ParameterizedTest
    @ValueSource(strings = {"x", "計", "😀"})
    void aSmallFrameThatWouldSwellBeyondADatabasePacketIsRefused(String letter) {
        int bytes = letter.getBytes(UTF_8).length;
        Payload empty = Payload.of(letter.repeat(255 / bytes), new byte[0]);
        Message record = Message.keyed(DeviceId.of(letter.repeat(128 / bytes)), "1", empty);

        assertRefused(node.send(Collections.nCopies(45_000, record).toArray(Message[]::new)), Reason.TOO_LARGE);
    }

    @Test
    void aNodeWithoutTheRoleSendsDevicesElsewhere() {
        SteppedWeir settler = node.another(builder -> builder.roles(Set.of(Role.SETTLE)));

        assertBusy(settler.send(message(1)), Receipt.Busy.Cause.NOT_RECEIVING);
    }

    private List<StagedBatch> staged() {
        return node.memory.staging().oldest(Integer.MAX_VALUE, Integer.MAX_VALUE);
    }
}
