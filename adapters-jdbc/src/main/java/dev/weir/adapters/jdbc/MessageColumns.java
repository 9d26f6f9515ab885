package dev.weir.adapters.jdbc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.DamagedStoreException;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jooq.Field;
import org.jooq.ResultQuery;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The columns that hold a message, which are the same in the readings and in quarantine, and come last in a row. */
final class MessageColumns {
    private static final List<String> NAMES = List.of(
            "device",
            "reading_time",
            "reading_nanos",
            "has_clock",
            "received_at",
            "identity_kind",
            "fingerprint",
            "message_id",
            "media_type",
            "attributes",
            "payload_bytes",
            "payload");
    private static final ObjectMapper JSON = new ObjectMapper();

    private MessageColumns() {}

    /** Returns the table's own columns, then those of the message. */
    static List<Field<?>> after(Table<?> table, Field<?>... own) {
        var columns = new ArrayList<Field<?>>(List.of(own));
        NAMES.forEach(name -> columns.add(requireNonNull(table.field(name), name)));
        return List.copyOf(columns);
    }

    /** Returns the size of a row's payload and attributes, by which pages are limited. */
    static Field<Integer> size(Table<?> table) {
        Field<Integer> payload = requireNonNull(table.field("payload_bytes", Integer.class));
        return payload.plus(DSL.coalesce(DSL.length(table.field("attributes", String.class)), DSL.inline(0)));
    }

    /** Returns the device time of a row that has reading_time, reading_nanos and has_clock from this column on. */
    static @Nullable DeviceTime deviceTime(ResultSet row, int timeColumn) throws SQLException {
        return row.getBoolean(timeColumn + 2)
                ? new DeviceTime(row.getLong(timeColumn), row.getInt(timeColumn + 1))
                : null;
    }

    /** Returns the values for {@link #after}. */
    static @Nullable Object[] row(Arrival arrival, @Nullable Object... own) {
        Message message = arrival.message();
        DeviceTime time = message.deviceTime();
        @Nullable Object[] row = Arrays.copyOf(own, own.length + NAMES.size());
        int column = own.length;
        row[column++] = message.device().value();
        row[column++] = arrival.readingTimeMs();
        row[column++] = time == null ? 0 : time.nanos();
        row[column++] = time != null;
        row[column++] = arrival.receivedAtMs();
        row[column++] = (int) message.kind().code();
        row[column++] = withNanos(message.fingerprint(), message.kind(), time).toBytes();
        row[column++] = message.messageId();
        row[column++] = message.payload().mediaType();
        row[column++] = json(message.attributes());
        row[column++] = message.payload().size();
        row[column] = message.payload().sharedBytes();
        return row;
    }

    /** Reads the message from a row of {@link #after}, which has {@code own} columns before it. */
    static Arrival arrival(ResultSet row, int own) throws SQLException {
        DeviceTime time = deviceTime(row, own + 2);
        IdentityKind kind = IdentityKind.ofCode(row.getInt(own + 6));
        var message = new Message(
                DeviceId.of(row.getString(own + 1)),
                kind,
                row.getString(own + 8),
                time,
                withNanos(Fingerprint.fromBytes(row.getBytes(own + 7)), kind, time),
                Payload.sharing(row.getString(own + 9), row.getBytes(own + 12)),
                attributes(row.getString(own + 10)),
                null);
        return new Arrival(message, row.getLong(own + 5), true);
    }

    /**
     * Mixes a timed message's nanoseconds into its fingerprint, or out of it again, so that the identity index tells
     * times within one millisecond apart. Stored data depends on this formula.
     */
    static Fingerprint withNanos(Fingerprint fingerprint, IdentityKind kind, @Nullable DeviceTime time) {
        return kind == IdentityKind.KEYED || time == null || time.knownNanos() == 0
                ? fingerprint
                : new Fingerprint(fingerprint.high(), fingerprint.low() ^ time.knownNanos());
    }

    /** Maps rows straight from JDBC, which spares a jOOQ record for each. */
    static <T> List<T> fetch(ResultQuery<?> query, Mapper<T> mapper) throws SQLException {
        var items = new ArrayList<T>();
        try (ResultSet rows = query.fetchResultSet()) {
            while (rows.next()) {
                items.add(mapper.map(rows));
            }
        }
        return items;
    }

    /** Returns a JSON object, or null for none. */
    static @Nullable String json(Attributes attributes) {
        if (attributes.isEmpty()) {
            return null;
        }
        // Each reading that comes by MQTT has an attribute, and a tree for it would cost more than its row.
        var json = new StringBuilder();
        attributes.forEach((name, value) -> {
            json.append(json.isEmpty() ? "{\"" : ",\"").append(name).append("\":\"");
            JsonStringEncoder.getInstance().quoteAsString(value, json);
            json.append('"');
        });
        return json.append('}').toString();
    }

    static Attributes attributes(@Nullable String json) {
        try {
            return json == null ? Attributes.NONE : new Attributes(JSON.readValue(json, new TypeReference<>() {}));
        } catch (JsonProcessingException e) {
            throw new DamagedStoreException("stored attributes are not a JSON object of strings", e);
        }
    }

    /** Reads the current row. */
    interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }
}
