package dev.weir.adapters.spring;

import dev.weir.testkit.mariadb.MariaDbServer;

/** With Boot's own pool and JDBC's transaction manager, on MariaDB at its default isolation level. */
class MariaDbTransactionsTest extends TransactionsContract {

    @Override
    Host.Builder host() {
        return Host.on(MariaDbServer.shared().newDatabase()).with(JdbcTransactionsTest.JdbcCopies.class);
    }
}
