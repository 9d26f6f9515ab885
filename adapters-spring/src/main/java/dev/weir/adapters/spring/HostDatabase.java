package dev.weir.adapters.spring;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The application's database: the pool for Weir's own work, and Spring's transactions on it. */
final class HostDatabase {

    private final DataSource declared;
    private final DataSource pool;

    HostDatabase(DataSource declared) {
        this.declared = declared;
        this.pool = poolBehind(declared);
    }

    /** Returns a data source whose connections take part in no transaction of the application's. */
    DataSource pool() {
        return pool;
    }

    /** Returns the application's transaction managers for this database, the primary first, and last one of Weir's own. */
    List<PlatformTransactionManager> managersAmong(ObjectProvider<PlatformTransactionManager> managers) {
        Stream<PlatformTransactionManager> own = Stream.concat(
                        Stream.ofNullable(managers.getIfUnique()), managers.orderedStream())
                .filter(this::isManagedBy)
                .distinct();
        return Stream.concat(own, Stream.of(new JdbcTransactionManager(declared)))
                .toList();
    }

    /** Spring also binds a connection that is merely used during a transaction on another database, so it asks. */
    static boolean hasTransaction(PlatformTransactionManager manager) {
        try {
            // Only joins, so the commit does nothing.
            manager.commit(manager.getTransaction(
                    new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY)));
            return true;
        } catch (IllegalTransactionStateException none) {
            return false;
        }
    }

    /** Returns this thread's connection to this database, if any transaction is open. */
    Optional<Connection> currentTransaction() {
        // An after-commit listener still sees the connection, but synchronization has ended by then.
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return Optional.empty();
        }
        return TransactionSynchronizationManager.getResourceMap().entrySet().stream()
                .filter(resource -> leadsHere(resource.getKey()) && resource.getValue() instanceof ConnectionHolder)
                .map(resource -> ((ConnectionHolder) resource.getValue()).getConnection())
                .findFirst();
    }

    /** The managers for JDBC, JPA and Hibernate have this property, but no common interface for it. */
    private boolean isManagedBy(PlatformTransactionManager manager) {
        BeanWrapper properties = PropertyAccessorFactory.forBeanPropertyAccess(manager);
        return properties.isReadableProperty("dataSource") && leadsHere(properties.getPropertyValue("dataSource"));
    }

    private boolean leadsHere(@Nullable Object candidate) {
        return candidate instanceof DataSource source && poolBehind(source).equals(pool);
    }

    private static DataSource poolBehind(DataSource source) {
        return source instanceof TransactionAwareDataSourceProxy || source instanceof LazyConnectionDataSourceProxy
                ? poolBehind(
                        requireNonNull(((DelegatingDataSource) source).getTargetDataSource(), "the proxy's target"))
                : source;
    }
}
