package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import dev.weir.testkit.ManualClock;
import dev.weir.testkit.memory.MemoryStorage;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a host gets wrong is named, and harms no one else. */
class HostMistakesTest {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private final ManualClock clock = new ManualClock();
    private final MemoryStorage storage = new MemoryStorage();
    private final WeirBuilder builder = Weir.builder(storage).time(clock);
    private final Semaphore entered = new Semaphore(0);
    private final CompletableFuture<Void> leave = new CompletableFuture<>();

    @Test
    void receivingBeforeTheStartSaysWhyAndWorksAfterIt() {
        try (Weir weir = builder.build()) {
            weir.devices().register(METER);

            SteppedWeir.assertBusy(weir.receive(message(1)).join(), Receipt.Busy.Cause.NOT_STARTED);
            assertThat(log.lines()).singleElement().asString().contains("call start() or step()");

            weir.start();
            assertThat(weir.receive(message(1)).join()).isInstanceOf(Receipt.Accepted.class);
        }
    }

    @Test
    void healthNamesACallbackThatBlocks() {
        try (Weir weir = builder.build()) {
            weir.devices().register(METER);
            CompletableFuture<Void> called = weir.receive(message(1)).thenAccept(receipt -> block());
            weir.start();

            assertThat(problemOf(weir))
                    .startsWith("stage has waited for over 10 s on a callback at ")
                    .contains("HostMistakesTest.java:")
                    .doesNotContain("storage");
            called.join();
            await().until(() -> weir.health().isHealthy());
        }
    }

    @Test
    void healthNamesAHookThatBlocks() {
        builder.payloadHook(message -> {
            block();
            return message.payload();
        });
        try (Weir weir = builder.build()) {
            weir.devices().register(METER);
            weir.start();
            weir.receive(message(1)).join();

            assertThat(problemOf(weir))
                    .startsWith("settle has waited for over 10 s on the payload hook at ")
                    .contains("HostMistakesTest.java:");
        }
    }

    @Test
    void aMessageWithAPartMissingIsRefusedByThatPartsName() {
        Payload payload = Payload.json("1");

        assertThatThrownBy(() -> Message.keyed(null, "k", payload)).hasMessage("device");
        assertThatThrownBy(() -> Message.keyed(METER, null, payload)).hasMessage("the message id");
        assertThatThrownBy(() -> Message.timed(METER, "", 0, null)).hasMessage("payload");
        assertThatThrownBy(() -> message(1).decodedAs(null)).hasMessage("payload");
    }

    @Test
    void noOneSeesWhatASenderOrAReaderDoesToItsBytes() {
        var node = new SteppedWeir();
        byte[] sent = {1, 2};
        Message message = Message.keyed(METER, "k", Payload.of("", sent));
        sent[0] = 9;
        node.send(message);

        node.stored().get(0).payload().bytes()[1] = 9;

        assertThat(node.stored().get(0).payload().bytes()).containsExactly(1, 2);
    }

    private void block() {
        entered.release();
        leave.join();
    }

    private String problemOf(Weir weir) {
        entered.acquireUninterruptibly();
        clock.advance(Duration.ofSeconds(10));
        try {
            return await().until(() -> weir.health().problems(), problems -> problems.size() == 1)
                    .get(0);
        } finally {
            leave.complete(null);
        }
    }
}
