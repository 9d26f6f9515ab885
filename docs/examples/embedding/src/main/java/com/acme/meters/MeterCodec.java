package com.acme.meters;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Reads {@code METER,SEQUENCE,MILLISECONDS,WATT_HOURS*CHECKSUM}, with the CRC-32 of all before the star in hex. */
final class MeterCodec {
    static final int MAX_FRAME_BYTES = 256;

    private static final Pattern FRAME = Pattern.compile("(?<body>(?<meter>[\\w-]{1,64}),(?<sequence>\\d{1,18}),"
            + "(?<time>\\d{1,18}),(?<wh>\\d{1,18}))\\*(?<checksum>\\p{XDigit}{8})");

    private MeterCodec() {}

    /** Throws {@link IllegalArgumentException} for a frame that must not be acknowledged. */
    static Message decode(byte[] bytes) {
        Matcher frame = FRAME.matcher(new String(bytes, US_ASCII).strip());
        if (!frame.matches()) {
            throw new IllegalArgumentException("send METER,SEQUENCE,MILLISECONDS,WATT_HOURS*CHECKSUM");
        }
        byte[] body = frame.group("body").getBytes(US_ASCII);
        var crc = new CRC32();
        crc.update(body);
        if (crc.getValue() != Long.parseLong(frame.group("checksum"), 16)) {
            throw new IllegalArgumentException("the checksum is wrong");
        }
        // The identity comes from the raw bytes, so a resend is still recognised after the JSON has changed.
        return Message.timed(
                        DeviceId.of(frame.group("meter")),
                        frame.group("sequence"),
                        Long.parseLong(frame.group("time")),
                        Payload.of("text/plain", body))
                .decodedAs(Payload.json("{\"wh\":" + Long.parseLong(frame.group("wh")) + "}"));
    }
}
