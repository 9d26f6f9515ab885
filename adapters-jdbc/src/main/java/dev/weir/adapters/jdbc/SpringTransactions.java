package dev.weir.adapters.jdbc;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/**
 * Recognises the connection of a Spring transaction, of which the database knows nothing until its first statement. It
 * uses reflection, since Weir does not depend on Spring.
 */
final class SpringTransactions {
    private static final String PROXY = "org.springframework.jdbc.datasource.ConnectionProxy";
    private static final String HOLDER = "org.springframework.jdbc.datasource.ConnectionHolder";
    private static final String MANAGER = "org.springframework.transaction.support.TransactionSynchronizationManager";

    private SpringTransactions() {}

    /** Tells whether the connection stands for that of this thread's transaction. */
    static boolean own(Connection connection) throws SQLException {
        for (Class<?> type : connection.getClass().getInterfaces()) {
            if (type.getName().equals(PROXY)) {
                try {
                    return isBound(type.getMethod("getTargetConnection").invoke(connection), type.getClassLoader());
                } catch (ReflectiveOperationException e) {
                    throw new SQLException("cannot tell whether the connection is in a transaction of Spring's", e);
                }
            }
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality") // A proxy's equals may mean anything.
    private static boolean isBound(Object connection, ClassLoader spring) throws ReflectiveOperationException {
        Class<?> manager = Class.forName(MANAGER, true, spring);
        if (!(boolean) manager.getMethod("isActualTransactionActive").invoke(null)) {
            return false;
        }
        Class<?> holder = Class.forName(HOLDER, true, spring);
        Method handleOf = holder.getMethod("getConnectionHandle");
        for (Object resource : ((Map<?, ?>) manager.getMethod("getResourceMap").invoke(null)).values()) {
            if (holder.isInstance(resource)
                    && handleOf.invoke(resource) != null
                    && holder.getMethod("getConnection").invoke(resource) == connection) {
                return true;
            }
        }
        return false;
    }
}
