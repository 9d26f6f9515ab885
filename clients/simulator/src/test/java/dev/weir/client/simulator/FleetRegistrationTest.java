package dev.weir.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class FleetRegistrationTest {
    private final FleetBuilder fleet = Fleet.builder(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .devices(20);

    @Test
    void eachDeviceIsPutWithItsSecretUnderAnEncodedId() throws Exception {
        try (FakeAdminApi api = new FakeAdminApi()) {
            FleetRegistration.register(
                    new AdminApi(api.base(), FakeAdminApi.TOKEN),
                    fleet.idPrefix("hall 1/é+").secret("a\"b"));

            assertThat(api.registered)
                    .hasSize(20)
                    .containsEntry("PUT /devices/hall%201%2F%C3%A9%2B19", "{\"enabled\":true,\"secret\":\"a\\\"b\"}");
        }
    }

    @Test
    void aRefusalIsAnErrorWithTheServersReason() throws Exception {
        try (FakeAdminApi api = new FakeAdminApi()) {
            assertThatThrownBy(() -> FleetRegistration.register(new AdminApi(api.base(), "guess"), fleet))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll("PUT", "401", "the token is wrong");
        }
    }
}
