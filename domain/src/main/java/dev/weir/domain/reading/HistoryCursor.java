package dev.weir.domain.reading;

import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.text.Text;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * A place in one device's history.
 *
 * @param timeMs the device time, or the time of receipt for a reading without one
 */
public record HistoryCursor(long timeMs, Fingerprint fingerprint) implements Comparable<HistoryCursor> {

    private static final int BYTES = Long.BYTES + Fingerprint.BYTES;

    /** Reads what {@link #text} gave. */
    public static HistoryCursor parse(String text) {
        if (text.length() != 2 * BYTES || !text.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException(Text.quote(text) + " is not a history cursor");
        }
        ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(text));
        return new HistoryCursor(bytes.getLong(), new Fingerprint(bytes.getLong(), bytes.getLong()));
    }

    /** Returns an opaque, URL-safe form. */
    public String text() {
        return HexFormat.of().toHexDigits(timeMs) + HexFormat.of().formatHex(fingerprint.toBytes());
    }

    @Override
    public int compareTo(HistoryCursor other) {
        return timeMs == other.timeMs ? fingerprint.compareTo(other.fingerprint) : Long.compare(timeMs, other.timeMs);
    }
}
