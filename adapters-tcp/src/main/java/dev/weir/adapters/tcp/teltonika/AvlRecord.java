package dev.weir.adapters.tcp.teltonika;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** One record of a tracker: a time, a position and the values of its inputs. */
final class AvlRecord {
    // A record's JSON is at most about six times its size, so this keeps it within the default payload limit.
    private static final int MAX_DECODED_BYTES = 32 * 1024;
    private static final int DEGREE_DECIMALS = 7;
    private static final JsonFactory JSON = new JsonFactory();
    private static final HexFormat HEX = HexFormat.of();

    private final ByteBuffer in;
    private final boolean extended;

    private AvlRecord(ByteBuffer in, boolean extended) {
        this.in = in;
        this.extended = extended;
    }

    /**
     * Reads the next record. Its identity comes from the raw bytes, so it outlasts any change to the JSON.
     *
     * @throws java.nio.BufferUnderflowException if the bytes end first
     */
    static Message read(DeviceId device, ByteBuffer in, boolean extended) {
        return new AvlRecord(in, extended).message(device);
    }

    private Message message(DeviceId device) {
        int start = in.position();
        long timeMs = in.getLong();
        var fields = new LinkedHashMap<String, Object>();
        fields.put("priority", u8());
        fields.put("longitude", BigDecimal.valueOf(in.getInt(), DEGREE_DECIMALS));
        fields.put("latitude", BigDecimal.valueOf(in.getInt(), DEGREE_DECIMALS));
        fields.put("altitude", (int) in.getShort());
        fields.put("angle", u16());
        fields.put("satellites", u8());
        fields.put("speed", u16());
        fields.put("event", idOrCount());
        Map<Integer, Object> io = io();

        byte[] raw = new byte[in.position() - start];
        in.get(start, raw);
        Message message = Message.timed(device, "", timeMs, Payload.of(Payload.UNLABELLED, raw));
        return raw.length > MAX_DECODED_BYTES
                ? message.withDefect("the record has " + raw.length + " bytes; the limit is " + MAX_DECODED_BYTES)
                : message.decodedAs(json(fields, io, raw));
    }

    /** An id that comes twice keeps its last value, so that the JSON has no name twice. */
    private Map<Integer, Object> io() {
        idOrCount(); // The total, which some firmware gets wrong. The groups' own counts decide.
        var values = new LinkedHashMap<Integer, Object>();
        group(values, this::u8);
        group(values, this::u16);
        group(values, () -> Integer.toUnsignedLong(in.getInt()));
        group(values, () -> Long.toUnsignedString(in.getLong()));
        if (extended) {
            group(values, this::variableValue);
        }
        return values;
    }

    private void group(Map<Integer, Object> values, Supplier<Object> value) {
        for (int left = idOrCount(); left > 0; left--) {
            values.put(idOrCount(), value.get());
        }
    }

    private String variableValue() {
        byte[] value = new byte[u16()];
        in.get(value);
        return HEX.formatHex(value);
    }

    private int idOrCount() {
        return extended ? u16() : u8();
    }

    private int u8() {
        return Byte.toUnsignedInt(in.get());
    }

    private int u16() {
        return Short.toUnsignedInt(in.getShort());
    }

    private Payload json(Map<String, Object> fields, Map<Integer, Object> io, byte[] raw) {
        var text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text).enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)) {
            json.writeStartObject();
            writeFields(json, fields);
            json.writeObjectFieldStart("io");
            writeFields(json, io);
            json.writeEndObject();
            json.writeStringField("codec", extended ? "8E" : "8");
            json.writeStringField("raw", HEX.formatHex(raw));
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Payload.json(text.toString());
    }

    private static void writeFields(JsonGenerator json, Map<?, Object> fields) throws IOException {
        for (Map.Entry<?, Object> field : fields.entrySet()) {
            json.writeObjectField(String.valueOf(field.getKey()), field.getValue());
        }
    }
}
