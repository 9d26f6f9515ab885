package dev.weir.domain.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ValuesTest {
    @Test
    void framesCannotBeChangedThroughTheirArrays() {
        byte[] given = {1, 2};
        Frames frames = Frames.of(given);
        given[0] = 9;
        frames.bytes(0)[1] = 9;

        assertThat(frames).isEqualTo(Frames.of(new byte[] {1, 2}));
    }

    @Test
    void aServiceNameIsShortPrintableText() {
        assertThat(new ServiceName("wetter/köln 2").isManagement()).isFalse();
        assertThatThrownBy(() -> new ServiceName("")).hasMessageContaining("empty");
        assertThatThrownBy(() -> new ServiceName("a\nb")).hasMessageContaining("control character");
        assertThatThrownBy(() -> new ServiceName("ö".repeat(128))).hasMessageContaining("256 bytes");
    }

    @Test
    void aTimeOutMustFitTheWire() {
        assertThatThrownBy(() -> Call.to("a", Duration.ofDays(50))).hasMessageContaining("49 days");
        assertThatThrownBy(() -> Call.to("a", Duration.ofMillis(-1))).hasMessageContaining("49 days");
    }
}
