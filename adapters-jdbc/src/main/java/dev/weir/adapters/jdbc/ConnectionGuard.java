package dev.weir.adapters.jdbc;

import dev.weir.domain.internal.Text;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lends a connection to a consumer's handler, which may do anything in the transaction but end it. Closing does nothing,
 * so that code which closes what it is given works. Statements, results and metadata are guarded too, since each leads
 * back to the connection.
 */
final class ConnectionGuard {

    private static final Set<String> REFUSED = Set.of(
            "commit",
            "rollback",
            "abort",
            "setAutoCommit",
            "setReadOnly",
            "setTransactionIsolation",
            "setCatalog",
            "setSchema");
    private static final Set<String> TAKING_SQL = Set.of(
            "prepareStatement",
            "prepareCall",
            "execute",
            "executeQuery",
            "executeUpdate",
            "executeLargeUpdate",
            "addBatch");
    private static final Pattern ENDS_TRANSACTION = Pattern.compile(
            "\\s*(commit|end|abort|begin(?!\\s+not\\b)|start\\s+transaction|rollback(?!(\\s+\\w+)?\\s+to\\b))\\b",
            Pattern.CASE_INSENSITIVE);
    private static final Set<Class<?>> GUARDED = Set.of(
            Statement.class, PreparedStatement.class, CallableStatement.class, ResultSet.class, DatabaseMetaData.class);

    private final Connection guarded;
    private volatile boolean returned;
    private volatile @Nullable SQLException refusal;

    private ConnectionGuard(Connection connection) {
        guarded = (Connection) guard(Connection.class, connection);
    }

    /** Fails if the work tried to end the transaction, even if it caught the refusal: it may have meant to roll back. */
    static void lend(Connection connection, Consumer<Connection> work) throws SQLException {
        var guard = new ConnectionGuard(connection);
        try {
            work.accept(guard.guarded);
        } finally {
            guard.returned = true;
        }
        SQLException refused = guard.refusal;
        if (refused != null) {
            throw refused;
        }
    }

    private Object guard(Class<?> type, Object target) {
        return Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        call(proxy, target, method, arguments == null ? new Object[0] : arguments));
    }

    private @Nullable Object call(Object proxy, Object target, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (method.getDeclaringClass() == Object.class) {
            return name.equals("equals") ? proxy == arguments[0] : method.invoke(target, arguments);
        }
        if (target instanceof Connection && name.equals("close")) {
            return null;
        }
        if (returned && !name.equals("close")) {
            throw new SQLException("a consumer's connection is only for use while its handler runs");
        }
        if (name.equals("unwrap") && ((Class<?>) arguments[0]).isInstance(proxy)) {
            return proxy;
        }
        check(target, name, arguments);
        try {
            Object result = method.invoke(target, arguments);
            Class<?> type = method.getReturnType();
            if (type == Connection.class) {
                return guarded;
            }
            return result != null && GUARDED.contains(type) ? guard(type, result) : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private void check(Object target, String name, Object[] arguments) throws SQLException {
        Object first = arguments.length == 0 ? null : arguments[0];
        // These roll back to a savepoint, or ask for what is already so.
        boolean harmless = first instanceof Savepoint || Boolean.FALSE.equals(first);
        if (target instanceof Connection && REFUSED.contains(name) && !harmless) {
            throw refuse(name + "()");
        }
        if (first instanceof String sql
                && TAKING_SQL.contains(name)
                && ENDS_TRANSACTION.matcher(sql).lookingAt()) {
            throw refuse(Text.quote(sql));
        }
    }

    private SQLException refuse(String what) {
        var refused = new SQLException(what
                + " is refused: Weir commits this transaction when the handler returns, and rolls back if it throws");
        refusal = refused;
        return refused;
    }
}
