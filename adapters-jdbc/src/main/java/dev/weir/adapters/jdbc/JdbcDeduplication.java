package dev.weir.adapters.jdbc;

import dev.weir.domain.deduplication.Checkpoint;
import dev.weir.domain.deduplication.Deduplication;
import dev.weir.domain.deduplication.Settlement;
import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.tally.Tally;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jooq.impl.DSL;

final class JdbcDeduplication implements Deduplication {
    private final Database database;

    JdbcDeduplication(Database database) {
        this.database = database;
    }

    @Override
    public Checkpoint checkpoint() {
        return database.read(transaction -> new Checkpoint(
                Ledger.version(transaction),
                Ledger.settledBatches(transaction),
                JdbcErasures.markers(transaction, DSL.noCondition()).stream()
                        .collect(Collectors.toMap(Erasure::device, Function.identity()))));
    }

    @Override
    public Optional<Tally> store(Settlement settlement) {
        return ReadingWriter.inTransaction(database, (transaction, store) -> {
            Ledger.lock(transaction);
            if (Ledger.version(transaction) != settlement.checkpointVersion()) {
                return Optional.empty();
            }
            ReadingWriter.Outcome outcome = store.ifAbsent(settlement.toStore(), settlement.settledAtMs());
            var setAside = new ArrayList<>(settlement.toQuarantine());
            setAside.addAll(outcome.rejected());
            JdbcQuarantine.insert(transaction, setAside);
            Tally change = outcome.tally().plus(new Tally(0, 0, setAside.size(), settlement.erased(), 0));
            Ledger.settle(transaction, settlement.batches(), change);
            return Optional.of(change);
        });
    }

    @Override
    public Tally totals() {
        return database.read(Ledger::totals);
    }
}
