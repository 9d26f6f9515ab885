package dev.weir.adapters.jdbc.ownregistry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceChange;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.device.SecretHash;
import dev.weir.domain.failure.StorageException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** A registry on MariaDB in plain JDBC, as a user would write it. It is right only with {@link Revisions#COUNTER_ROW}. */
final class PlainSqlRegistry implements DeviceRegistry {
    static final List<String> SCHEMA =
            List.of("""
            CREATE TABLE device (id VARBINARY(128) PRIMARY KEY, revision BIGINT NOT NULL UNIQUE, changed_at BIGINT NOT NULL,
                present BOOLEAN NOT NULL, name BLOB, secret BLOB, via BLOB, enabled BOOLEAN, min_interval BIGINT,
                attributes BLOB, registered_at BIGINT)""", "CREATE SEQUENCE revisions", "CREATE TABLE counter AS SELECT 0 AS writes");
    private static final String UPSERT = """
            INSERT INTO device VALUES (?, NEXTVAL(revisions), ?, ?, ?, ?, ?, ?, ?, ?, ?) ON DUPLICATE KEY UPDATE
                revision = VALUE(revision), changed_at = VALUE(changed_at), present = VALUE(present), name = VALUE(name),
                secret = VALUE(secret), via = VALUE(via), enabled = VALUE(enabled), min_interval = VALUE(min_interval),
                attributes = VALUE(attributes), registered_at = VALUE(registered_at)""";

    private final DataSource source;
    private final Revisions revisions;
    private final Inserts inserts;

    PlainSqlRegistry(DataSource source, Revisions revisions, Inserts inserts) {
        this.source = source;
        this.revisions = revisions;
        this.inserts = inserts;
    }

    @Override
    public Map<DeviceId, Device> findAll(Set<DeviceId> ids) {
        var found = new HashMap<DeviceId, Device>();
        read("present").stream()
                .filter(row -> ids.contains(row.id()))
                .forEach(row -> found.put(row.id(), row.device()));
        return found;
    }

    @Override
    public List<Device> list(DeviceId after, int limit) {
        return read("present AND id > ? ORDER BY id LIMIT ?", bytes(after == null ? "" : after.value()), limit).stream()
                .map(DeviceChange::device)
                .toList();
    }

    @Override
    public List<DeviceChange> changesAfter(long revision, int limit) {
        return read("revision > ? ORDER BY revision LIMIT ?", revision, limit);
    }

    @Override
    public List<DeviceChange> changesUpTo(long revision, int limit) {
        return read("revision <= ? ORDER BY revision DESC LIMIT ?", revision, limit);
    }

    @Override
    public Saved save(DeviceId id, UnaryOperator<Device> change, long nowMs) {
        return write((connection, upsert) -> {
            Device before = lock(connection, id).map(DeviceChange::device).orElse(null);
            Device after = Device.changed(id, before, change, nowMs);
            if (!after.equals(before)) {
                put(upsert, id, after, nowMs);
            }
            return new Saved(after, before == null);
        });
    }

    @Override
    public int saveUnlessChanged(Collection<Device> devices, long asOfRevision, long nowMs) {
        return putUnless(devices, nowMs, "revision > " + asOfRevision);
    }

    @Override
    public void registerAbsent(Collection<Device> devices, long nowMs) {
        putUnless(devices, nowMs, "present");
    }

    @Override
    public void remove(DeviceId id, long asOfRevision, long nowMs) {
        write((connection, upsert) -> {
            if (lock(connection, id)
                    .filter(row -> row.revision() > asOfRevision)
                    .isEmpty()) {
                put(upsert, id, null, nowMs);
            }
            return null;
        });
    }

    private int putUnless(Collection<Device> devices, long nowMs, String condition) {
        return write((connection, upsert) -> {
            var spared = new HashSet<DeviceId>();
            select(connection, condition).forEach(row -> spared.add(row.id()));
            int count = 0;
            for (Device device : devices) {
                if (!spared.contains(device.id())) {
                    put(upsert, device.id(), device, nowMs);
                    count++;
                }
            }
            return count;
        });
    }

    private void put(PreparedStatement upsert, DeviceId id, Device device, long nowMs) throws SQLException {
        Device fields = device == null ? Device.plain(id, 0) : device;
        bind(
                upsert,
                bytes(id.value()),
                nowMs,
                device != null,
                bytes(fields.name()),
                fields.secret() == null ? null : fields.secret().toBytes(),
                bytes(fields.via()),
                fields.enabled(),
                fields.minIntervalMs(),
                bytes(fields.attributesJson()),
                fields.registeredAtMs());
        if (inserts == Inserts.BATCHED) {
            upsert.addBatch();
        } else {
            upsert.executeUpdate();
        }
    }

    private <T> T write(Transaction<T> work) {
        // The pool rolls back what is not committed.
        try (Connection connection = source.getConnection();
                PreparedStatement upsert = connection.prepareStatement(UPSERT);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            if (revisions == Revisions.COUNTER_ROW) {
                statement.executeUpdate("UPDATE counter SET writes = writes + 1");
            }
            T result = work.run(connection, upsert);
            upsert.executeBatch();
            connection.commit();
            return result;
        } catch (SQLException e) {
            throw new StorageException("the registry cannot write", e);
        }
    }

    private List<DeviceChange> read(String condition, Object... values) {
        try (Connection connection = source.getConnection()) {
            return select(connection, condition, values);
        } catch (SQLException e) {
            throw new StorageException("the registry cannot read", e);
        }
    }

    private static Optional<DeviceChange> lock(Connection connection, DeviceId id) throws SQLException {
        return select(connection, "id = ? FOR UPDATE", (Object) bytes(id.value())).stream()
                .findFirst();
    }

    private static List<DeviceChange> select(Connection connection, String condition, Object... values)
            throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("SELECT * FROM device WHERE " + condition)) {
            bind(query, values);
            var changes = new ArrayList<DeviceChange>();
            for (ResultSet row = query.executeQuery(); row.next(); ) {
                DeviceId id = DeviceId.of(text(row, "id"));
                Device device = row.getBoolean("present") ? device(id, row) : null;
                changes.add(new DeviceChange(row.getLong("revision"), 0, row.getLong("changed_at"), id, device));
            }
            return changes;
        }
    }

    private static Device device(DeviceId id, ResultSet row) throws SQLException {
        byte[] secret = row.getBytes("secret");
        return new Device(
                id,
                text(row, "name"),
                secret == null ? null : SecretHash.fromBytes(secret),
                text(row, "via"),
                row.getBoolean("enabled"),
                row.getLong("min_interval"),
                text(row, "attributes"),
                row.getLong("registered_at"));
    }

    private static void bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static String text(ResultSet row, String column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    enum Revisions {
        /** Writers run side by side, so a lower revision can commit after a higher one. */
        SEQUENCE_ALONE,
        /** Each writer first locks one row, so revisions commit in their order. */
        COUNTER_ROW
    }

    enum Inserts {
        ROW_BY_ROW,
        BATCHED
    }

    private interface Transaction<T> {
        T run(Connection connection, PreparedStatement upsert) throws SQLException;
    }
}
