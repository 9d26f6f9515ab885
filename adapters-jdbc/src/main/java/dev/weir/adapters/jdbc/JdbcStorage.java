package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LEASES;
import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Housekeeping;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.internal.Text;
import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.reading.Deduplication;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.staging.Staging;
import dev.weir.domain.storage.Storage;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * All the storage ports on SQLite, MariaDB or PostgreSQL, with the registry cached. The data sources stay the caller's to close.
 *
 * <pre>{@code
 * var storage = JdbcStorage.builder(dataSource).tablePrefix("iot_").build();
 * storage.migrate();
 * }</pre>
 */
public final class JdbcStorage implements Storage {
    /** A table of this name, after the prefix, marks the target of a copy until the copy is complete. */
    static final String COPY_IN_PROGRESS = "copy_in_progress";

    private static final System.Logger LOG = System.getLogger(JdbcStorage.class.getName());

    private final Problems problems = new Problems();
    private final Database store;
    private final Database staging;
    private final Timelines timelines = new Timelines();
    private final Schema schema;
    private final DeviceRegistry registry;
    private final Erasures erasures;

    private JdbcStorage(Builder settings) {
        Function<DataSource, Database> open = source ->
                new Database(new ConnectionPool(source, settings.tablePrefix, settings.initialized, problems));
        this.store = open.apply(settings.dataSource);
        this.staging = settings.stagingSource == null ? store : open.apply(settings.stagingSource);
        this.schema = new Schema(store, staging);
        this.registry = new CachedDeviceRegistry(new JdbcRegistry(store.runningCallerCode(), timelines));
        this.erasures = new ScrubbingErasures(new JdbcErasures(store, timelines), this::scrub);
    }

    /**
     * The data source should be a pool of five connections or more. On MariaDB, {@code useServerPrepStmts=true} about
     * doubles the rate of storing.
     */
    public static Builder builder(DataSource dataSource) {
        return new Builder(dataSource);
    }

    /**
     * Returns the SQL that gives a new connection like this one the settings that Weir relies on. Run it with {@code
     * executeUpdate}. See {@link Builder#connectionsInitialized}.
     *
     * @throws StorageException if Weir cannot work with this database or driver
     */
    public static String initSql(Connection connection) throws SQLException {
        Dialect dialect = Dialect.of(connection);
        return dialect.assignments(dialect.settings(connection));
    }

    /**
     * Tells whether {@link #migrate} has ever run here with this table prefix. It only reads.
     *
     * @throws StorageException if staging exists without the rest, or the rest without staging
     */
    public boolean exists() {
        schema.requireBothPartsOrNeither();
        return schema.store().hasRun() || schema.staging().hasRun();
    }

    /**
     * Creates the tables or brings them up to date, and logs a warning for each of the server's settings that puts
     * commits at risk. Several nodes may do it at once.
     *
     * @throws StorageException if the database cannot be reached, has a setting that Weir cannot work with, or has a
     *     foreign table under a name that Weir needs; or if the store is newer than this program, or part of it is
     *     missing
     */
    public void migrate() {
        checkDatabases();
        schema.requireBothPartsOrNeither();
        schema.migrate();
    }

    /**
     * Migrates a store that has lost its staging, or all but its staging, and so accepts the loss of what that part held.
     */
    public void recreateMissing() {
        checkDatabases();
        schema.forgetDroppedStaging();
        schema.migrate();
    }

    /** Migrates even the target of an unfinished copy. */
    void migrateUnchecked() {
        schema.migrate();
    }

    /**
     * Takes the place of {@link #migrate} where Weir may not change the schema. It only reads, and checks and warns alike.
     *
     * @throws StorageException unless the history of migrations is the one that this program needs
     */
    public void validate() {
        checkDatabases();
        schema.validate();
    }

    /** Returns what {@link #migrate} would run, for those who change their schemas by other means. It only reads. */
    public PendingSql pendingSql() {
        return new PendingSql(schema.store().pendingSql(), schema.staging().pendingSql());
    }

    /** Names the damage found so far, and any file that has been deleted or replaced. It queries no database. */
    @Override
    public List<String> problems() {
        return problems.lines();
    }

    /** See {@link Dialect#scrub}. */
    boolean scrub() {
        return databases().allMatch(Database::scrub);
    }

    /** Tells whether a node of any release holds the lease on settling. It only reads. */
    public boolean hasActiveNode() {
        return store.tables().contains(store.tablePrefix() + "leases")
                && store.read(transaction -> transaction.sql().fetchExists(LEASES))
                && !leases().current(Duty.SETTLING).hasLapsed(System.currentTimeMillis());
    }

    Database storeDatabase() {
        return store;
    }

    /** Is the same object as {@link #storeDatabase} unless staging has a data source of its own. */
    Database stagingDatabase() {
        return staging;
    }

    private void checkDatabases() {
        List<String> unusable = ask(Dialect::unusableSettings);
        if (!unusable.isEmpty()) {
            throw new StorageException(String.join("; ", unusable));
        }
        String marker = store.tablePrefix() + COPY_IN_PROGRESS;
        if (databases().anyMatch(database -> database.tables().contains(marker))) {
            throw new StorageException("this store is an unfinished copy, as its table " + marker
                    + " shows; let the copy finish, or delete this store and copy again");
        }
        ask(Dialect::durabilityWarnings)
                .forEach(warning -> LOG.log(Level.WARNING, warning + ": a crash can lose acknowledged readings"));
    }

    private List<String> ask(BiFunction<Dialect, DSLContext, List<String>> question) {
        return databases()
                .map(database -> database.read(transaction -> question.apply(transaction.dialect(), transaction.sql())))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private Stream<Database> databases() {
        return Stream.of(store, staging).distinct();
    }

    @Override
    public Staging staging() {
        return new JdbcStaging(staging);
    }

    @Override
    public DeviceRegistry registry() {
        return registry;
    }

    @Override
    public Deduplication deduplication() {
        return new JdbcDeduplication(store, timelines);
    }

    @Override
    public History history() {
        return new JdbcHistory(store);
    }

    @Override
    public Quarantine quarantine() {
        return new JdbcQuarantine(store, timelines);
    }

    @Override
    public Erasures erasures() {
        return erasures;
    }

    @Override
    public FeedPublication feeds() {
        return new JdbcFeeds(store, timelines);
    }

    @Override
    public LatestReadings latest() {
        return new JdbcLatest(store, timelines);
    }

    @Override
    public Housekeeping housekeeping() {
        return new JdbcHousekeeping(store);
    }

    @Override
    public ConsumerTokens tokens() {
        return new JdbcTokens(store);
    }

    /** Returns what {@code Weir.outbox} and {@code Consumers.subscribe} need to share transactions with the host. */
    public Transactions<Connection> transactions() {
        return new JdbcTransactions(store);
    }

    @Override
    public Optional<OutboxQueue> outbox() {
        return Optional.of(new JdbcOutbox(store, new JdbcFeeds(store, timelines)));
    }

    @Override
    public Optional<ConsumerCursors> consumers() {
        return Optional.of(new JdbcConsumers(store));
    }

    @Override
    public Leases leases() {
        return new JdbcLeases(store);
    }

    /** Sets up a {@link JdbcStorage}. A wrong value throws at once. */
    public static final class Builder {
        private static final Pattern PREFIX = Pattern.compile("([a-z][a-z0-9_]{0,23})?");

        private final DataSource dataSource;
        private @Nullable DataSource stagingSource;
        private String tablePrefix = "";
        private boolean initialized;

        private Builder(DataSource dataSource) {
            this.dataSource = requireNonNull(dataSource, "dataSource");
        }

        /**
         * Keeps staging in another database, of either kind. SQLite has one writer to a file, so there it stops a long
         * settlement from holding up acknowledgements. Default: with the rest.
         */
        public Builder stagingIn(DataSource source) {
            stagingSource = requireNonNull(source, "source");
            return this;
        }

        /** Starts the name of each table and index: up to 24 lower-case letters, digits and underscores. Default: none. */
        public Builder tablePrefix(String prefix) {
            if (!PREFIX.matcher(prefix).matches()) {
                throw new IllegalArgumentException("the table prefix " + Text.quote(prefix)
                        + " is not up to 24 lower-case letters, digits and underscores, starting with a letter");
            }
            tablePrefix = prefix;
            return this;
        }

        /**
         * Declares that each connection of the data sources has run {@link JdbcStorage#initSql}, also after the driver
         * reconnects, and that nothing else changes its settings. Default: Weir sets them before each transaction and puts
         * them back afterwards, which on MariaDB takes three round trips.
         */
        public Builder connectionsInitialized() {
            initialized = true;
            return this;
        }

        /** Returns a storage that has not touched the database. */
        public JdbcStorage build() {
            return new JdbcStorage(this);
        }
    }
}
