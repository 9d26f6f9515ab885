package dev.weir.adapters.jdbc;

/** SQLite as the server uses it, with staging in a file of its own. */
class SqliteTest extends JdbcContract {
    @Override
    String newDatabase() {
        return Pools.sqlite(folder.resolve("store.db"));
    }

    @Override
    JdbcStorage.Builder configure(JdbcStorage.Builder builder) {
        return builder.stagingIn(pools.open(Pools.sqlite(folder.resolve("staging.db"))));
    }

    @Override
    String rejectingTrigger(String table) {
        return "create trigger picky before insert on " + table
                + " when new.message_id = 'bad' begin select raise(abort, 'no bad ones'); end";
    }
}
