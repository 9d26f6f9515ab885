package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.reasonOf;
import static dev.weir.client.bus.RealBus.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arguments, limits and closing, with a bus that is never started. */
class NoBusTest {
    @RegisterExtension
    final RealBus bus = new RealBus();

    @Test
    void aCallGetsANackAndSyncNamesTheAddress() throws Exception {
        BusClient client = bus.open(builder -> builder);

        assertThat(reasonOf(client.call(Request.of("echo", Body.EMPTY, Duration.ofMillis(20)))))
                .isEqualTo(NackReason.BROKER_LOST);
        assertThatThrownBy(() -> client.sync(Duration.ofMillis(10)))
                .isInstanceOf(TimeoutException.class)
                .hasMessageStartingWith(bus.addresses.get(0));
        assertThat(client.status().connected()).isFalse();
    }

    @Test
    void closingWithUnsentDataReturnsAndEndsEachCall() throws Exception {
        BusClient client = bus.open(builder -> builder);
        var call = client.callAsync(request("echo", "hi"));
        client.publish("speed", Body.of("12"));

        client.close();

        assertThat(reasonOf(call.getNow(null))).isEqualTo(NackReason.BROKER_LOST);
        assertThat(client.status().publicationsWaiting()).isEqualTo(1);
        assertThatIllegalStateException().isThrownBy(() -> client.publish("speed", Body.EMPTY));
        assertThatIllegalStateException().isThrownBy(() -> client.call(request("echo", "")));
    }

    @Test
    void aFullQueueRefusesAtOnce() {
        BusClient small = bus.open(builder -> builder.queueBytes(1).linger(Duration.ZERO));
        BusClient single = bus.open(builder -> builder.maxCalls(1));
        Request request = request("echo", "");
        small.publish("t", Body.EMPTY);
        small.callAsync(request);
        single.callAsync(request);

        assertThatThrownBy(() -> small.publish("t", Body.EMPTY)).isInstanceOf(BusFullException.class);
        assertThatThrownBy(() -> small.callAsync(request)).hasMessageContaining("queueBytes");
        assertThatThrownBy(() -> single.callAsync(request)).hasMessageContaining("maxCalls");
    }

    @Test
    void whatTheBusWouldHangUpOnIsRefused() {
        BusClient client = bus.open(builder -> builder);
        client.serve("echo", 1, Job::body);

        assertThatIllegalArgumentException().isThrownBy(() -> client.serve("echo", 1, Job::body));
        assertThatIllegalArgumentException().isThrownBy(() -> client.serve("mmi.echo", 1, Job::body));
        assertThatIllegalArgumentException().isThrownBy(() -> client.serve("many", 65_536, Job::body));
        assertThatIllegalArgumentException().isThrownBy(() -> client.subscribe("é".repeat(513), publication -> {}));
        assertThatIllegalArgumentException().isThrownBy(() -> request("é".repeat(128), ""));
        assertThatIllegalArgumentException().isThrownBy(() -> request("echo\n", ""));
        assertThatIllegalArgumentException().isThrownBy(() -> Request.of("echo", Body.EMPTY, Duration.ZERO));
    }

    @Test
    void aPasswordThatJeroMqWouldGarbleIsRefusedWithoutBeingQuoted() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BusClient.builder("car").credentials("weir", "sésame"))
                .withMessageContaining("ASCII")
                .withMessageNotContaining("sésame");
    }

    @Test
    void addressesAreTakenAsPeopleWriteThem() {
        assertThat(Address.parse("car:7")).hasToString("tcp://car:7");
        assertThat(Address.parse("tcp://[::1]:5555")).isEqualTo(Address.of("::1", 5555));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BusClient.builder("car:5555"))
                .withMessageContaining("is not a host");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp://car", "tcp://*:5555", "car:70000", "http://car:80", "ipc:///run/weir/broker"})
    void aBadAddressIsRefusedAndQuoted(String address) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(address))
                .withMessageContaining(address);
    }
}
