package dev.weir.adapters.zmq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** ZMTP written out from the RFCs, apart from the bus's own encoder. In these strings each character is one byte. */
final class Wire {
    private Wire() {}

    static byte[] bytes(String wire) {
        return wire.getBytes(ISO_8859_1);
    }

    static String hex(String digits) {
        return new String(HexFormat.of().parseHex(digits.replace(" ", "")), ISO_8859_1);
    }

    static String number(int bytes, long value) {
        return new String(ByteBuffer.allocate(8).putLong(value).array(), 8 - bytes, bytes, ISO_8859_1);
    }

    static long numberAt(String frame, int at) {
        return ByteBuffer.wrap(bytes(frame)).getLong(at);
    }

    static String name(String text) {
        return number(1, text.length()) + text;
    }

    static String greeting(int minor, String mechanism) {
        return hex("ff 0000000000000001 7f 03") + number(1, minor) + mechanism + "\0".repeat(52 - mechanism.length());
    }

    static String frame(int flags, String content) {
        return content.length() > 255
                ? number(1, flags | 2) + number(8, content.length()) + content
                : number(1, flags) + name(content);
    }

    static String command(String name, String data) {
        return frame(4, name(name) + data);
    }

    static String socketType(String type) {
        return name("Socket-Type") + number(4, type.length()) + type;
    }

    static String opening(String type) {
        return greeting(1, "NULL") + command("READY", socketType(type));
    }

    static String message(String... frames) {
        var message = new StringBuilder();
        for (int i = 0; i < frames.length; i++) {
            message.append(frame(i + 1 < frames.length ? 1 : 0, frames[i]));
        }
        return message.toString();
    }

    static String head(int command) {
        return "WEIR\1" + number(1, command);
    }

    static String request(long id, int timeoutMs, int flags, String service) {
        return head(1) + number(8, id) + number(4, timeoutMs) + number(1, flags) + name(service);
    }

    static String hello(int intervalMs, String service, int instances) {
        return head(7) + number(4, intervalMs) + number(2, instances) + name(service);
    }

    static String reply(long id) {
        return head(2) + number(8, id);
    }

    static String nack(long id, int reason) {
        return head(3) + number(8, id) + number(1, reason);
    }

    static String done(String job) {
        return head(5) + job.substring(6, 14);
    }

    static String pulseTopic(int intervalMs) {
        return hex("ff") + "weir" + number(4, intervalMs);
    }
}
