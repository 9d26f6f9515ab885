package dev.weir.testkit.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.AbstractList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Points inside an adapter's call at which a contract may hold it while other calls run. The contracts put such points
 * into the lists and functions that they pass. A fixture adds the one that no argument reaches, just before a write
 * becomes visible:
 *
 * <pre>{@code
 * registry = new SqlRegistry(Pause.beforeCommits(dataSource));
 * }</pre>
 *
 * <p>A point counts only on the thread that called the port. At all other times it does nothing.
 */
public final class Pause {
    private static final ThreadLocal<Runnable> AT_EACH_POINT = ThreadLocal.withInitial(() -> () -> {});

    private Pause() {}

    /** Marks a point. Call it from a test double of what your adapter writes to, just before each write is committed. */
    public static void here() {
        AT_EACH_POINT.get().run();
    }

    /** Returns the data source with a point before each commit, and before each statement in auto-commit mode. */
    public static DataSource beforeCommits(DataSource source) {
        return (DataSource) withPoints(DataSource.class, source);
    }

    /** Returns a view with a point before its last item, by when an adapter may have written the others. */
    static <T> List<T> in(List<T> items) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                if (index == items.size() - 1) {
                    here();
                }
                return items.get(index);
            }

            @Override
            public int size() {
                return items.size();
            }
        };
    }

    /** Makes the call, and runs the action at each point that it passes. */
    static void atEachPointOf(Runnable call, Runnable action) {
        AT_EACH_POINT.set(action);
        try {
            call.run();
        } finally {
            AT_EACH_POINT.remove();
        }
    }

    @SuppressWarnings("ReferenceEquality") // A proxy is equal only to itself.
    private static Object withPoints(Class<?> type, Object target) {
        return Proxy.newProxyInstance(
                Pause.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        method.getName().equals("equals") ? proxy == arguments[0] : call(target, method, arguments));
    }

    private static @Nullable Object call(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        if (mayCommit(target, method.getName())) {
            here();
        }
        try {
            Object result = method.invoke(target, arguments);
            Class<?> type = method.getReturnType();
            boolean leadsToCommits = type == Connection.class || Statement.class.isAssignableFrom(type);
            return leadsToCommits ? withPoints(type, result) : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private static boolean mayCommit(Object target, String method) throws SQLException {
        return target instanceof Statement statement
                ? method.startsWith("execute") && statement.getConnection().getAutoCommit()
                : method.equals("commit");
    }
}
