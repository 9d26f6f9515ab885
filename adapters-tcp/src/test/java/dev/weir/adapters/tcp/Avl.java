package dev.weir.adapters.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Teltonika's frames, built from the protocol's description and with none of the codec's code. */
final class Avl {
    static final int CODEC_8 = 0x08;
    static final int CODEC_8E = 0x8E;

    private Avl() {}

    static byte[] login(String imei) {
        return Frames.join(number(imei.length(), 2), imei.getBytes(UTF_8));
    }

    static byte[] frame(int codec, byte[]... records) {
        byte[] count = number(records.length, 1);
        return sealed(Frames.join(number(codec, 1), count, Frames.join(records), count));
    }

    /** Puts any body in a frame with the right length and CRC. */
    static byte[] sealed(byte[] body) {
        return Frames.join(number(body.length, 8), body, number(crc(body), 4));
    }

    /** Returns a Codec 8 record with no position and no values. */
    static byte[] blank(long timeMs) {
        return Frames.join(number(timeMs, 8), new byte[22]);
    }

    /** Returns the value's lowest bytes, big-endian. */
    static byte[] number(long value, int bytes) {
        return Arrays.copyOfRange(ByteBuffer.allocate(8).putLong(value).array(), 8 - bytes, 8);
    }

    /** CRC-16/ARC by its definition: each byte's lowest bit first, divided by 0x8005, and the rest reflected. */
    static int crc(byte[] bytes) {
        int rest = 0;
        for (int bit = 0; bit < 8 * bytes.length; bit++) {
            boolean divides = ((rest >> 15 ^ bytes[bit / 8] >> bit % 8) & 1) == 1;
            rest = (rest << 1 ^ (divides ? 0x8005 : 0)) & 0xFFFF;
        }
        return Integer.reverse(rest) >>> 16;
    }
}
