package dev.weir.adapters.jdbc;

import java.sql.SQLException;

/** The data source handed out a connection that is inside a transaction of the host's. Weir has left it untouched. */
final class HostTransactionException extends SQLException {
    private static final long serialVersionUID = 1L;

    HostTransactionException() {
        super("the data source gave Weir a connection inside the caller's own transaction, which Weir must not commit;"
                + " call Weir outside that transaction, give it the pool behind the transaction-aware data source,"
                + " or append through the outbox");
    }
}
