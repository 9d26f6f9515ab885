package dev.weir.adapters.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT without its rows. Each row has a Long, Integer, Boolean, String, byte[] or null for each column.
 *
 * @param head the SQL before the rows
 * @param tail the SQL after them: empty, or what {@link Dialect#unlessPresent} returned
 */
record Insert(String head, List<Field<?>> columns, String tail) {
    boolean isConditional() {
        return !tail.isEmpty();
    }

    /** Sends the rows as a batch of statements, each with a VALUES list of up to {@code rowsEach}. */
    void sendAsValues(Connection connection, List<@Nullable Object[]> rows, int rowsEach) throws SQLException {
        int rest = rows.size() % rowsEach;
        sendBatch(connection, rows.subList(0, rows.size() - rest), rowsEach);
        sendBatch(connection, rows.subList(rows.size() - rest, rows.size()), rest);
    }

    private void sendBatch(Connection connection, List<@Nullable Object[]> rows, int rowsEach) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        String tuple = "(?" + ",?".repeat(columns.size() - 1) + ")";
        String sql = head + "values " + tuple + ("," + tuple).repeat(rowsEach - 1) + tail;
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            int bound = 0;
            for (@Nullable Object[] row : rows) {
                for (Object value : row) {
                    bind(statement, ++bound, value);
                }
                if (bound == rowsEach * row.length) {
                    statement.addBatch();
                    bound = 0;
                }
            }
            statement.executeBatch();
        }
    }

    private static void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, Types.NULL);
        } else if (value instanceof Number number) {
            statement.setLong(index, number.longValue());
        } else if (value instanceof String text) {
            statement.setString(index, text);
        } else if (value instanceof byte[] blob) {
            statement.setBytes(index, blob);
        } else {
            statement.setBoolean(index, (Boolean) value);
        }
    }
}
