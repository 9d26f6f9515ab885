package dev.weir.testkit.memory;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Transactions;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

record MemoryTransactions(MemoryReadings store, MemoryOutbox outbox, MemoryConsumers consumers)
        implements Transactions<MemoryTransaction> {

    @Override
    public Optional<FeedKind> kindOf(MemoryTransaction transaction, FeedName name) {
        return outbox.kindOf(name);
    }

    @Override
    public void enqueue(MemoryTransaction transaction, FeedName name, FeedKind kind, List<Event> events, long nowMs) {
        outbox.enqueue(transaction, new MemoryOutbox.Row(name, kind, List.copyOf(events), nowMs));
    }

    @Override
    public boolean advance(String consumer, Cursor from, Cursor to, Consumer<MemoryTransaction> work) {
        return consumers.advance(consumer, from, to, () -> {
            var transaction = new MemoryTransaction(store);
            work.accept(transaction);
            transaction.commit();
        });
    }

    /** It takes no lock. The commit fails instead, before any write, if the consumer has moved meanwhile. */
    @Override
    public boolean advance(MemoryTransaction transaction, String consumer, Cursor from, Cursor to, Runnable work) {
        if (consumers.at(consumer, from).isEmpty()) {
            return false;
        }
        work.run();
        transaction.commitOnlyIf(() -> consumers.advance(consumer, from, to));
        return true;
    }
}
