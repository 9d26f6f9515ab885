package dev.weir.domain.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weir.domain.message.Fingerprint;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class HistoryCursorTest {
    @Property(seed = "1", tries = 300)
    void anyCursorSurvivesAUrl(@ForAll long timeMs, @ForAll long high, @ForAll long low) {
        var cursor = new HistoryCursor(timeMs, new Fingerprint(high, low));

        assertThat(cursor.text()).matches("[0-9a-f]+");
        assertThat(HistoryCursor.parse(cursor.text())).isEqualTo(cursor);
    }

    @Test
    void otherTextIsRefused() {
        for (String text : List.of("", "0".repeat(47), "0".repeat(50), "g".repeat(48), "-" + "0".repeat(47))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> HistoryCursor.parse(text))
                    .withMessageEndingWith("is not a history cursor");
        }
    }

    @Test
    void historyIsOrderedByTimeEvenBefore1970AndThenByFingerprint() {
        var early = new HistoryCursor(-1, new Fingerprint(9, 9));
        var late = new HistoryCursor(1, new Fingerprint(1, 1));
        var sameTime = new HistoryCursor(1, new Fingerprint(1, 2));

        assertThat(Stream.of(sameTime, late, early).sorted()).containsExactly(early, late, sameTime);
    }
}
