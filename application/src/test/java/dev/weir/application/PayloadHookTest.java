package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.message;
import static dev.weir.application.SteppedWeir.messages;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.reception.Receipt;
import dev.weir.testkit.ManualClock;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PayloadHookTest {
    private static final DeviceId STRANGER = DeviceId.of("stranger");

    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private PayloadHook hook = wrappingIn("v");
    private final SteppedWeir node = new SteppedWeir(weir -> weir.payloadHook(message -> hook.apply(message)));

    @Test
    void theDecodedPayloadIsStoredAndAResendAfterTheHookHasChangedIsADuplicate() {
        node.send(message(1), Message.keyed(METER, "k", Payload.json("2")));
        hook = wrappingIn("other");
        node.send(message(1), Message.keyed(METER, "k", Payload.json("2")));

        assertThat(payloads()).containsExactly("{\"v\":1}", "{\"v\":2}");
        assertThat(node.totals()).isEqualTo(new Tally(2, 2, 0, 0, 0));
    }

    @Test
    void whatItRejectsOrFailsOnIsQuarantinedAsSentAndItsNeighboursAreStored() {
        hook = message -> switch (message.messageId()) {
            case "1" -> throw new PayloadHook.Rejection("too\0hot");
            case "2" -> throw new IOException("no such port");
            case "3" -> throw new StackOverflowError();
            case "4" -> null;
            case "5" -> Payload.of("", new byte[300_000]);
            default -> message.payload();
        };

        assertThat(node.send(messages(METER, 0, 7))).isInstanceOf(Receipt.Accepted.class);

        assertThat(payloads()).containsExactly("0", "6");
        assertThat(node.quarantined(METER))
                .allMatch(held -> held.reason() == QuarantineReason.REJECTED)
                .extracting(held -> held.arrival().message(), Quarantined::detail)
                .containsExactly(
                        tuple(message(1), Text.escape("too\0hot")),
                        tuple(message(2), "the payload hook threw java.io.IOException: no such port"),
                        tuple(message(3), "the payload hook threw java.lang.StackOverflowError"),
                        tuple(
                                message(4),
                                "the payload hook threw java.lang.NullPointerException: the hook returned null"),
                        tuple(message(5), "the payload hook gave 300000 bytes; the limit is 262144"));
        assertThat(node.weir.health().isHealthy()).isTrue();
        assertThat(log.lines()).containsExactly("WARNING the payload hook failed on a message of " + METER);
    }

    @Test
    void aReleaseAsksTheHookAndKeepsWhatItRejectsWithTodaysCause() {
        node.send(messages(STRANGER, 1, 2));
        hook = message -> {
            if (message.messageId().equals("2")) {
                throw new PayloadHook.Rejection("not this one");
            }
            return wrappingIn("v").apply(message);
        };

        assertThat(node.weir.quarantine().release(STRANGER)).isEqualTo(new Tally(1, 0, -1, 0, 0));
        assertThat(node.quarantined(STRANGER))
                .extracting(Quarantined::reason, Quarantined::detail)
                .containsExactly(tuple(QuarantineReason.REJECTED, "not this one"));

        hook = wrappingIn("mended");
        node.weir.quarantine().release(STRANGER);
        assertThat(payloads()).containsExactly("{\"v\":1}", "{\"mended\":2}");
        assertThat(node.totals()).isEqualTo(new Tally(2, 0, 0, 0, 0));
    }

    @Test
    void anImportedReadingIsNotDecodedAgain() {
        node.weir.backfill(List.of(new Arrival(message(1), ManualClock.START_MS, true)));
        node.work();

        assertThat(payloads()).containsExactly("1");
    }

    @Test
    void aProcessWithoutTheHookStoresNothingUndecoded() {
        node.another(weir -> weir.roles(Set.of(Role.RECEIVE)).payloadHook(hook)).send(message(1));

        node.another().weir.settle();

        assertThat(payloads()).isEmpty();
        assertThat(node.quarantined(METER))
                .singleElement()
                .satisfies(held -> assertThat(held.detail()).contains("the process that settled it has none"));
        node.weir.quarantine().release(METER);
        assertThat(payloads()).containsExactly("{\"v\":1}");
    }

    @Test
    void payloadsThatGrowAreStoredInSmallerTransactionsAndNoneIsLost() {
        hook = message -> Payload.of("", new byte[256 * 1024]);
        SteppedWeir receiving = node.another(weir -> weir.roles(Set.of(Role.RECEIVE)));
        receiving.send(messages(METER, 0, 20));
        receiving.send(messages(METER, 20, 100));

        assertThat(node.weir.settle()).isEqualTo(new Tally(85, 0, 35, 0, 0));
        assertThat(node.storage.calls("deduplication.store")).isEqualTo(2);

        assertThat(node.weir.quarantine().release(METER).stored()).isEqualTo(35);
        assertThat(node.storage.calls("quarantine.release")).isEqualTo(3);
    }

    private static PayloadHook wrappingIn(String field) {
        return message -> Payload.json("{\"" + field + "\":" + text(message) + "}");
    }

    private List<String> payloads() {
        return node.stored().stream().map(PayloadHookTest::text).toList();
    }

    private static String text(Message message) {
        return new String(message.payload().bytes(), UTF_8);
    }
}
