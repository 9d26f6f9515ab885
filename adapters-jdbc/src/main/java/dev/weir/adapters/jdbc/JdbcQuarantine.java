package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LEDGER;
import static dev.weir.adapters.jdbc.schema.Tables.QUARANTINE;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Origin;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

final class JdbcQuarantine implements Quarantine {
    private static final List<Field<?>> COLUMNS = MessageColumns.after(
            QUARANTINE,
            QUARANTINE.NUMBER,
            QUARANTINE.REASON,
            QUARANTINE.DETAIL,
            QUARANTINE.DEFECT,
            QUARANTINE.PROVEN,
            QUARANTINE.VIA,
            QUARANTINE.FROM_SOURCE,
            QUARANTINE.COUNTED_BYTES);

    private final Database database;
    private final Timelines timelines;

    JdbcQuarantine(Database database, Timelines timelines) {
        this.database = database;
        this.timelines = timelines;
    }

    /** Adds the messages, and leaves the totals to the caller, who holds the ledger's lock. */
    static void insert(Transaction transaction, List<Quarantined> messages) throws SQLException {
        if (messages.isEmpty()) {
            return;
        }
        long number = Ledger.get(transaction, LEDGER.QUARANTINE_NUMBER);
        long bytes = 0;
        var insert = BulkInsert.into(transaction, QUARANTINE, COLUMNS);
        for (Quarantined held : messages) {
            Arrival arrival = held.arrival();
            int size = Quarantined.bytes(arrival.message());
            bytes += size;
            insert.add(MessageColumns.row(
                    arrival,
                    ++number,
                    held.reason().name(),
                    held.detail(),
                    arrival.message().defect(),
                    arrival.proven(),
                    arrival.via(),
                    arrival.origin().fromSource(),
                    size));
        }
        insert.flush();
        Ledger.add(transaction, LEDGER.QUARANTINE_NUMBER, messages.size());
        Ledger.add(transaction, LEDGER.QUARANTINED_BYTES, bytes);
    }

    /** Deletes the oldest of the selected messages, and leaves the totals to the caller, who holds the lock. */
    static int deleteSome(Transaction transaction, Selection selection) {
        return deleteSome(transaction, of(selection));
    }

    static int deleteSome(Transaction transaction, Condition which) {
        List<Long> numbers = transaction
                .sql()
                .select(QUARANTINE.NUMBER)
                .from(QUARANTINE)
                .where(which)
                .orderBy(QUARANTINE.NUMBER)
                .limit(PageLimit.MAX_ITEMS)
                .fetch(QUARANTINE.NUMBER);
        delete(transaction, numbers);
        return numbers.size();
    }

    @Override
    public List<Group> list(@Nullable DeviceId after, int devices) {
        Condition following = after == null ? DSL.noCondition() : QUARANTINE.DEVICE.gt(after.value());
        return database.read(transaction -> {
            List<String> ids = transaction
                    .sql()
                    .selectDistinct(QUARANTINE.DEVICE)
                    .from(QUARANTINE)
                    .where(following)
                    .orderBy(QUARANTINE.DEVICE)
                    .limit(devices)
                    .fetch(QUARANTINE.DEVICE);
            return ids.isEmpty() ? List.of() : groups(transaction, ids.get(0), ids.get(ids.size() - 1));
        });
    }

    private static List<Group> groups(Transaction transaction, String firstDevice, String lastDevice) {
        return transaction
                .sql()
                .select(
                        QUARANTINE.DEVICE,
                        QUARANTINE.REASON,
                        DSL.min(QUARANTINE.DETAIL),
                        DSL.count(),
                        DSL.min(QUARANTINE.RECEIVED_AT),
                        DSL.max(QUARANTINE.RECEIVED_AT),
                        DSL.max(QUARANTINE.NUMBER))
                .from(QUARANTINE)
                .where(QUARANTINE.DEVICE.between(firstDevice, lastDevice))
                .groupBy(QUARANTINE.DEVICE, QUARANTINE.REASON)
                .orderBy(QUARANTINE.DEVICE, QUARANTINE.REASON)
                .fetch(row -> new Group(
                        DeviceId.of(row.value1()),
                        QuarantineReason.valueOf(row.value2()),
                        row.value3(),
                        row.value4(),
                        row.value5(),
                        row.value6(),
                        row.value7()));
    }

    @Override
    public List<Item> read(DeviceId device, long afterNumber, PageLimit limit) {
        return database.read(transaction -> page(transaction, of(device), afterNumber, limit));
    }

    @Override
    public long lastNumber() {
        return database.read(transaction -> Ledger.get(transaction, LEDGER.QUARANTINE_NUMBER));
    }

    @Override
    public long bytes() {
        return database.read(transaction -> Ledger.get(transaction, LEDGER.QUARANTINED_BYTES));
    }

    @Override
    public Tally release(DeviceId device, SortedMap<Long, Arrival> byNumber, long nowMs) {
        Optional<Tally> change;
        do {
            change = ReadingWriter.inTransaction(database, timelines, (transaction, store) -> {
                Ledger.lock(transaction);
                return JdbcErasures.finishSweeps(transaction, Set.of(device))
                        ? Optional.of(move(transaction, store, stillHere(transaction, byNumber), nowMs))
                        : Optional.empty();
            });
        } while (change.isEmpty());
        return change.get();
    }

    private static SortedMap<Long, Arrival> stillHere(Transaction transaction, SortedMap<Long, Arrival> byNumber) {
        var here = new TreeMap<Long, Arrival>();
        for (List<Long> chunk : Chunks.of(byNumber.keySet())) {
            transaction
                    .sql()
                    .select(QUARANTINE.NUMBER)
                    .from(QUARANTINE)
                    .where(QUARANTINE.NUMBER.in(chunk))
                    .forEach(row -> here.put(row.value1(), byNumber.get(row.value1())));
        }
        return here;
    }

    private static Tally move(
            Transaction transaction, ReadingWriter.Store store, SortedMap<Long, Arrival> byNumber, long nowMs)
            throws SQLException {
        ReadingWriter.Outcome outcome = store.ifAbsent(List.copyOf(byNumber.values()), nowMs);
        outcome.rejected().forEach(rejected -> byNumber.values().remove(rejected.arrival()));
        delete(transaction, List.copyOf(byNumber.keySet()));
        Tally change = outcome.tally().plus(new Tally(0, 0, -byNumber.size(), 0, 0));
        Ledger.add(transaction, change);
        return change;
    }

    @Override
    public void changeReasons(List<Item> items) {
        database.update(transaction -> {
            Ledger.lock(transaction);
            items.forEach(item -> transaction
                    .sql()
                    .update(QUARANTINE)
                    .set(QUARANTINE.REASON, item.quarantined().reason().name())
                    .set(QUARANTINE.DETAIL, item.quarantined().detail())
                    .where(QUARANTINE.NUMBER.eq(item.number()))
                    .execute());
        });
    }

    @Override
    public int drop(Selection selection) {
        return database.write(transaction -> {
            Ledger.lock(transaction);
            int dropped = deleteSome(transaction, selection);
            Ledger.add(transaction, new Tally(0, 0, -dropped, 0, dropped));
            return dropped;
        });
    }

    private static List<Item> page(Transaction transaction, Condition which, long afterNumber, PageLimit limit)
            throws SQLException {
        Condition following = which.and(QUARANTINE.NUMBER.gt(afterNumber));
        var sizes = transaction
                .sql()
                .select(QUARANTINE.NUMBER, MessageColumns.size(QUARANTINE))
                .from(QUARANTINE)
                .where(following)
                .orderBy(QUARANTINE.NUMBER)
                .limit(limit.items());
        List<Long> numbers = SizedKeys.fitting(sizes, limit);
        if (numbers.isEmpty()) {
            return List.of();
        }
        var rows = transaction
                .sql()
                .select(COLUMNS)
                .from(QUARANTINE)
                .where(following, QUARANTINE.NUMBER.le(numbers.get(numbers.size() - 1)))
                .orderBy(QUARANTINE.NUMBER);
        return MessageColumns.fetch(rows, row -> {
            Arrival held = MessageColumns.arrival(row, 8);
            var arrival = new Arrival(
                    held.message().withDefect(row.getString(4)),
                    held.receivedAtMs(),
                    new Origin(row.getBoolean(5), row.getString(6), row.getBoolean(7)));
            var reason = QuarantineReason.valueOf(row.getString(2));
            return new Item(row.getLong(1), new Quarantined(arrival, reason, row.getString(3)));
        });
    }

    private static void delete(Transaction transaction, List<Long> numbers) {
        for (List<Long> chunk : Chunks.of(numbers)) {
            BigDecimal bytes = transaction
                    .sql()
                    .select(DSL.sum(QUARANTINE.COUNTED_BYTES))
                    .from(QUARANTINE)
                    .where(QUARANTINE.NUMBER.in(chunk))
                    .fetchSingle()
                    .value1();
            Ledger.add(transaction, LEDGER.QUARANTINED_BYTES, -bytes.longValue());
            transaction
                    .sql()
                    .deleteFrom(QUARANTINE)
                    .where(QUARANTINE.NUMBER.in(chunk))
                    .execute();
        }
    }

    private static Condition of(Selection selection) {
        QuarantineReason reason = selection.reason();
        return of(selection.device())
                .and(QUARANTINE.NUMBER.le(selection.lastNumber()))
                .and(reason == null ? DSL.noCondition() : QUARANTINE.REASON.eq(reason.name()));
    }

    private static Condition of(DeviceId device) {
        return QUARANTINE.DEVICE.eq(device.value());
    }
}
