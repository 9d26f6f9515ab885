package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.DamagedStoreException;
import dev.weir.domain.failure.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jooq.exception.DataAccessException;
import org.jooq.exception.DataTypeException;
import org.jspecify.annotations.Nullable;

/**
 * Runs transactions on one data source, and leaves each connection as it found it. A connection that is inside a
 * transaction of the host's is not used at all: a read takes another, and a write is refused.
 *
 * <p>A write must begin with a statement that writes, such as {@link Ledger#lock}. SQLite then waits for other
 * processes instead of failing, and MariaDB takes its snapshot only once the lock is held.
 */
final class Database {
    private static final int ATTEMPTS = 5;
    private static final long TURN_WAIT_SECONDS = 30;

    final SpanCache spanCache = new SpanCache();

    private final ConnectionPool pool;
    // SQLite's busy handler polls, so a writer that never pauses would starve the others.
    private final ReentrantLock writerTurn;

    private final boolean writesRunCallerCode;

    Database(DataSource source, String tablePrefix) {
        this(new ConnectionPool(source, tablePrefix, false, new Problems()));
    }

    Database(ConnectionPool pool) {
        this(pool, new ReentrantLock(true), false);
    }

    private Database(ConnectionPool pool, ReentrantLock writerTurn, boolean writesRunCallerCode) {
        this.pool = pool;
        this.writerTurn = writerTurn;

        this.writesRunCallerCode = writesRunCallerCode;
    }

    /**
     * Returns the same database for a port whose writes call a caller's function, whose exceptions pass through
     * unchanged.
     */
    Database runningCallerCode() {
        return new Database(pool, writerTurn, true);
    }

    String tablePrefix() {
        return pool.tablePrefix();
    }

    Dialect dialect() {
        return pool.known().context().dialect;
    }

    /** Names it for an operator. */
    String name() {
        return pool.known().files().map(files -> files.data().toString()).orElse("the database");
    }

    /** See {@link Dialect#tables}. */
    Set<String> tables() {
        return read(transaction -> transaction.dialect().tables(transaction));
    }

    /** Runs the queries on one snapshot, which is never that of a host's transaction. */
    <T> T read(Work<T> work) {
        Work<T> whole = committing(Access.READ, reportingBadRows(work));
        try {
            return run(whole);
        } catch (StorageException e) {
            if (e.getCause() instanceof HostTransactionException) {
                return onAnotherThread(() -> run(whole));
            }
            throw e;
        }
    }

    /** A data source that joins transactions finds them by the thread, so another thread gets a free connection. */
    private static <T> T onAnotherThread(Supplier<T> read) {
        try {
            return CompletableFuture.supplyAsync(read, task -> new Thread(task, "weir-read").start())
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Commits the work. It is retried from its start after a conflict, so it must have no other side effects. */
    <T> T write(Work<T> body) {

        Work<T> work = writesRunCallerCode ? body : reportingBadRows(body);
        T result = inWriterTurn(committing(Access.WRITE, transaction -> {
            // Checked before, so that staging releases nothing that was settled into a deleted file.
            pool.problems().requireFilesInPlace();
            return work.apply(transaction);
        }));
        // Checked after, so that nothing is acknowledged that went into one.
        pool.problems().requireFilesInPlace();
        return result;
    }

    void update(Change change) {
        write(transaction -> {
            change.apply(transaction);
            return true;
        });
    }

    /** Runs statements that no transaction may enclose, each committed by itself. */
    <T> T outsideTransaction(Work<T> work) {
        return inWriterTurn(session -> {
            session.connection().setAutoCommit(true);
            return work.apply(session);
        });
    }

    /** See {@link Dialect#scrub}. */
    boolean scrub() {
        return dialect().scrub(this);
    }

    private <T> T inWriterTurn(Work<T> work) {
        if (!dialect().hasSingleWriter()) {
            return run(work);
        }
        awaitTurn();
        try {
            return run(work);
        } finally {
            writerTurn.unlock();
        }
    }

    private void awaitTurn() {
        try {
            if (!writerTurn.tryLock(TURN_WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new StorageException("another write has held the database for " + TURN_WAIT_SECONDS + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StorageException("interrupted while waiting for the database", e);
        }
    }

    private <T> T run(Work<T> work) {
        ConnectionPool.Known known = pool.known();
        for (int attempt = 1; ; attempt++) {
            try (BorrowedConnection borrowed = pool.borrow()) {
                if (attempt > 1) {
                    dialect().endStalledWrites(borrowed.connection());
                }
                T result = known.context().on(borrowed.connection(), work);
                if (known.files().isPresent()) {
                    known.files().get().usedBy(borrowed.connection());
                }
                return result;
            } catch (DamagedStoreException e) {
                throw pool.problems().found(e);
            } catch (SQLException | DataAccessException e) {
                SQLException cause = sqlCause(e);
                if (cause != null && dialect().isDamage(cause)) {
                    throw pool.problems().found(damage(firstLine(cause), e));
                }
                if (cause == null || !dialect().isConflict(cause) || attempt == ATTEMPTS) {
                    throw failure(e);
                }
            }
        }
    }

    /** The domain's types check their values. Arguments have passed those checks already, so a stored row is invalid. */
    private <T> Work<T> reportingBadRows(Work<T> work) {
        return transaction -> {
            try {
                return work.apply(transaction);
            } catch (IllegalArgumentException | DataTypeException e) {
                throw damage("a stored row cannot be read: " + firstLine(e), e);
            }
        };
    }

    private DamagedStoreException damage(String what, Exception cause) {
        return new DamagedStoreException(name() + " is damaged: " + what, cause);
    }

    private static <T> Work<T> committing(Access access, Work<T> work) {
        return transaction -> {
            Connection connection = transaction.connection();
            connection.setAutoCommit(false);
            try {
                transaction.dialect().begin(connection, access);
                T result = work.apply(transaction);
                transaction.dialect().commit(connection);
                return result;
            } catch (SQLException | RuntimeException | Error e) {
                rollBack(connection, e);
                throw e;
            }
        };
    }

    private static void rollBack(Connection connection, Throwable why) {
        try {
            connection.rollback();
        } catch (SQLException e) {
            // SQLite rolls back by itself when the disk is full, and then refuses to do it again.
            why.addSuppressed(e);
        }
    }

    /** Keeps the database's own message, without the SQL text that jOOQ adds. */
    static StorageException failure(Exception e) {
        SQLException cause = sqlCause(e);
        return new StorageException(firstLine(cause == null ? e : cause), e);
    }

    private static String firstLine(Exception e) {
        return String.valueOf(e.getMessage()).strip().lines().findFirst().orElse(e.toString());
    }

    /** Returns the innermost one, since a pool wraps the reason for which it has no connection. */
    private static @Nullable SQLException sqlCause(Throwable failure) {
        SQLException innermost = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            innermost = cause instanceof SQLException sql ? sql : innermost;
        }
        return innermost;
    }

    /** A transaction's body. */
    interface Work<T> {
        T apply(Transaction transaction) throws SQLException;
    }

    /** A transaction's body that has no result. */
    interface Change {
        void apply(Transaction transaction) throws SQLException;
    }
}
