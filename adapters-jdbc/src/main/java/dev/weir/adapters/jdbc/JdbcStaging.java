package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.STAGING;

import dev.weir.domain.staging.Backlog;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.staging.Staging;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

final class JdbcStaging implements Staging {
    private static final int MOST_BATCHES = 2000;
    private static final List<Field<?>> COLUMNS =
            List.of(STAGING.BATCH_ID, STAGING.MESSAGE_COUNT, STAGING.RECEIVED_AT, STAGING.PACKED_BYTES, STAGING.PACKED);

    private final Database database;

    JdbcStaging(Database database) {
        this.database = database;
    }

    @Override
    public void append(List<StagedBatch> batches) {
        database.update(transaction -> {
            var insert = BulkInsert.into(transaction, STAGING, COLUMNS);
            for (StagedBatch batch : batches) {
                insert.add(
                        batch.id().toBytes(),
                        batch.messageCount(),
                        batch.receivedAtMs(),
                        batch.packed().length,
                        batch.packed());
            }
            insert.flush();
        });
    }

    @Override
    public List<StagedBatch> oldest(int maxMessages, int maxBytes) {
        return database.read(transaction -> {
            byte[] lastId = lastIdWithin(transaction, maxMessages, maxBytes);
            if (lastId == null) {
                return List.of();
            }
            return transaction
                    .sql()
                    .select(STAGING.BATCH_ID, STAGING.MESSAGE_COUNT, STAGING.RECEIVED_AT, STAGING.PACKED)
                    .from(STAGING)
                    .where(STAGING.BATCH_ID.le(lastId))
                    .orderBy(STAGING.BATCH_ID)
                    .fetch(row ->
                            new StagedBatch(BatchId.fromBytes(row.value1()), row.value2(), row.value3(), row.value4()));
        });
    }

    private static byte @Nullable [] lastIdWithin(Transaction transaction, int maxMessages, int maxBytes) {
        var sizes = transaction
                .sql()
                .select(STAGING.BATCH_ID, STAGING.MESSAGE_COUNT, STAGING.PACKED_BYTES)
                .from(STAGING)
                .orderBy(STAGING.BATCH_ID)
                .limit(MOST_BATCHES);
        byte[] lastId = null;
        long messages = 0;
        long bytes = 0;
        for (var batch : sizes.fetch()) {
            lastId = batch.value1();
            messages += batch.value2();
            bytes += batch.value3();
            if (messages >= maxMessages || bytes >= maxBytes) {
                break;
            }
        }
        return lastId;
    }

    @Override
    public void release(Collection<BatchId> ids) {
        // One by one, since for a list MariaDB may scan a small table, and lock the gap into which appends go.
        database.update(transaction -> {
            String sql = transaction
                    .sql()
                    .deleteFrom(STAGING)
                    .where(STAGING.BATCH_ID.eq(new byte[0]))
                    .getSQL();
            try (PreparedStatement delete = transaction.connection().prepareStatement(sql)) {
                for (BatchId id : ids) {
                    delete.setBytes(1, id.toBytes());
                    delete.addBatch();
                }
                delete.executeBatch();
            }
        });
    }

    @Override
    public Set<BatchId> boundaries() {
        Field<String> writer = DSL.substring(STAGING.BATCH_ID.coerce(String.class), DSL.inline(Long.BYTES + 1));
        return database.read(transaction -> transaction
                .sql()
                .select(
                        transaction.dialect().extreme(DSL::min, STAGING.BATCH_ID),
                        transaction.dialect().extreme(DSL::max, STAGING.BATCH_ID))
                .from(STAGING)
                .groupBy(writer)
                .fetch()
                .stream()
                .flatMap(row -> Stream.of(row.value1(), row.value2()))
                .map(BatchId::fromBytes)
                .collect(Collectors.toSet()));
    }

    @Override
    public Backlog backlog() {
        return database.read(transaction -> {
            var row = transaction
                    .sql()
                    .select(DSL.sum(STAGING.MESSAGE_COUNT), DSL.min(STAGING.RECEIVED_AT))
                    .from(STAGING)
                    .fetchSingle();
            BigDecimal messages = row.value1();
            return messages == null ? Backlog.EMPTY : new Backlog(messages.longValue(), OptionalLong.of(row.value2()));
        });
    }
}
