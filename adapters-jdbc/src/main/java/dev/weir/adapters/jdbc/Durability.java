package dev.weir.adapters.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/** Reads the settings on which it depends that a commit survives a power cut. */
final class Durability {
    private static final int SQLITE_FULL = 2;

    private Durability() {}

    /** Returns a line for each setting that is too weak. */
    static List<String> weaknesses(Database database) {
        return database.read(transaction ->
                transaction.engine() == Engine.SQLITE ? ofSqlite(transaction.sql()) : ofMariaDb(transaction.sql()));
    }

    private static List<String> ofSqlite(DSLContext sql) {
        var weak = new ArrayList<String>();
        if (Integer.parseInt(setting(sql, "pragma synchronous")) < SQLITE_FULL) {
            weak.add("SQLite's synchronous is below FULL");
        }
        String journal = setting(sql, "pragma journal_mode");
        if (journal.equals("off") || journal.equals("memory")) {
            weak.add("SQLite's journal_mode is " + journal + ", not wal");
        }
        return weak;
    }

    private static List<String> ofMariaDb(DSLContext sql) {
        var weak = new ArrayList<String>();
        String flush = setting(sql, "select @@innodb_flush_log_at_trx_commit");
        if (flush.equals("0") || flush.equals("2")) {
            weak.add("MariaDB's innodb_flush_log_at_trx_commit is " + flush + ", not 1");
        }
        if (setting(sql, "select @@log_bin and @@sync_binlog <> 1").equals("1")) {
            weak.add("MariaDB's binary log is on, and sync_binlog is not 1");
        }
        Map<String, String> galera = sql.fetch("show variables where variable_name in ('wsrep_on', 'wsrep_sync_wait')")
                .intoMap(row -> row.get(0, String.class), row -> row.get(1, String.class));
        if ("ON".equals(galera.get("wsrep_on"))
                && Integer.parseInt(galera.getOrDefault("wsrep_sync_wait", "0")) % 2 == 0) {
            weak.add("Galera's wsrep_sync_wait lets reads miss the last commits of another node; set it to 1");
        }
        return weak;
    }

    private static String setting(DSLContext sql, String query) {
        return sql.fetchSingle(query).get(0, String.class);
    }
}
