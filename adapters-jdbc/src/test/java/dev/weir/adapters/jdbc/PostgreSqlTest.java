package dev.weir.adapters.jdbc;

import dev.weir.testkit.postgresql.PostgreSqlServer;
import javax.sql.DataSource;

/**
 * PostgreSQL through a pool as awkward as a host's may be: autocommit off, another isolation, settings against Weir that
 * the pool leaves uncommitted, English collation, and the longest table prefix.
 */
class PostgreSqlTest extends JdbcContract {
    static final String AWKWARD_SESSION = """
            set synchronous_commit = off; set lock_timeout = 1; set bytea_output = escape;
            set standard_conforming_strings = off; set transform_null_equals = on; set time zone '-09:30'""";

    @Override
    String newDatabase() {
        return PostgreSqlServer.shared().newSchema();
    }

    @Override
    DataSource connect(String jdbcUrl) {
        return pools.open(jdbcUrl, config -> {
            config.setAutoCommit(false);
            config.setConnectionInitSql(AWKWARD_SESSION);
            config.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        });
    }

    @Override
    String prefix() {
        return "the_longest_prefix_here_";
    }

    @Override
    String rejectingTrigger(String table) {
        return """
                create function picky() returns trigger language plpgsql as $$ begin raise 'no bad ones'; end $$;
                create trigger picky before insert on %s
                for each row when (new.message_id = 'bad') execute function picky()""".formatted(table);
    }

    @Override
    String droppingTrigger() {
        return "drop function picky cascade";
    }
}
