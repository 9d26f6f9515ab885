package dev.weir.adapters.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** A borrowed connection, and the settings that it came with. Not every pool puts them back. */
record Loan(Connection connection, boolean autoCommit, int isolation) {
    private static final int WANTED = Connection.TRANSACTION_REPEATABLE_READ;

    /** Makes the connection ready for a transaction. */
    static Loan of(Connection connection, Engine engine) throws SQLException {
        int isolation = engine == Engine.MARIADB ? connection.getTransactionIsolation() : WANTED;
        var loan = new Loan(connection, connection.getAutoCommit(), isolation);
        if (isolation != WANTED) {
            connection.setTransactionIsolation(WANTED);
        }
        connection.setAutoCommit(false);
        return loan;
    }

    void restore() throws SQLException {
        connection.setAutoCommit(autoCommit);
        if (isolation != WANTED) {
            connection.setTransactionIsolation(isolation);
        }
    }
}
