package dev.weir.adapters.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Native frames, built from the protocol's description and with none of the codec's code. */
public final class Frames {
    public static final byte[] PING = frame(0x03, new byte[0]);

    private Frames() {}

    public static byte[] frame(int type, byte[] body) {
        ByteBuffer frame = ByteBuffer.allocate(body.length + 10);
        frame.put((byte) 0x57).put((byte) type).putInt(body.length).put(body);
        var crc = new CRC32();
        crc.update(frame.array(), 1, body.length + 5);
        return frame.putInt((int) crc.getValue()).array();
    }

    public static byte[] hello(String id) {
        return hello(id, "", "application/json");
    }

    public static byte[] hello(String id, String secret, String mediaType) {
        return frame(0x01, join(new byte[] {1}, str8(id), str8(secret), str8(mediaType)));
    }

    public static byte[] data(int number, byte[]... records) {
        byte[] head = ByteBuffer.allocate(6)
                .putInt(number)
                .putShort((short) records.length)
                .array();
        return frame(0x02, join(head, join(records)));
    }

    /** Returns a frame of one small record, whose sequence is the frame's number. */
    public static byte[] numbered(int number) {
        return data(number, record(number, 1_000, "{}"));
    }

    /** Returns the numbered frames from first to last, both included. */
    public static byte[] numbered(int first, int last) {
        return join(
                IntStream.rangeClosed(first, last).mapToObj(Frames::numbered).toArray(byte[][]::new));
    }

    public static byte[] record(long sequence, long timeMs, String payload) {
        return record(sequence, timeMs, payload.getBytes(UTF_8));
    }

    public static byte[] record(long sequence, long timeMs, byte[] payload) {
        return ByteBuffer.allocate(20 + payload.length)
                .putLong(sequence)
                .putLong(timeMs)
                .putInt(payload.length)
                .put(payload)
                .array();
    }

    public static byte[] join(byte[]... parts) {
        var all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replaceAll("\\s", ""));
    }

    public static byte[] flipped(byte[] bytes, int bit) {
        byte[] copy = bytes.clone();
        copy[bit / 8] ^= (byte) (1 << (bit % 8));
        return copy;
    }

    private static byte[] str8(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return join(new byte[] {(byte) bytes.length}, bytes);
    }
}
