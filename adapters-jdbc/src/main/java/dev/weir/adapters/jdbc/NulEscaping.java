package dev.weir.adapters.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jooq.tools.jdbc.DefaultConnection;
import org.jooq.tools.jdbc.DefaultPreparedStatement;
import org.jooq.tools.jdbc.DefaultResultSet;
import org.jspecify.annotations.Nullable;

/**
 * A connection whose prepared statements can store and find any text, though PostgreSQL's has no U+0000.
 *
 * <p>U+0000 is stored as U+0001 U+0001, and U+0001 as U+0001 U+0002. All other text is stored as it is, and the order of
 * texts and their prefixes are kept. Stored data depends on this.
 */
final class NulEscaping extends DefaultConnection {
    private static final char ESCAPE = 1;

    NulEscaping(Connection connection) {
        super(connection);
    }

    static String escape(String text) {
        return text.replace("\1", "\1\2").replace("\0", "\1\1");
    }

    static @Nullable String unescape(@Nullable String stored) {
        if (stored == null || stored.indexOf(ESCAPE) < 0) {
            return stored;
        }
        var text = new StringBuilder(stored.length());
        int next = 0;
        while (next < stored.length()) {
            char unit = stored.charAt(next++);
            text.append(unit == ESCAPE && next < stored.length() ? (char) (stored.charAt(next++) - 1) : unit);
        }
        return text.toString();
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return new Escaping(getDelegate().prepareStatement(sql));
    }

    private static final class Escaping extends DefaultPreparedStatement {
        Escaping(PreparedStatement statement) {
            super(statement);
        }

        @Override
        public void setString(int index, @Nullable String text) throws SQLException {
            super.setString(index, text == null ? null : escape(text));
        }

        @Override
        public ResultSet executeQuery() throws SQLException {
            return new Unescaping(getDelegate().executeQuery(), this);
        }

        @Override
        public @Nullable ResultSet getResultSet() throws SQLException {
            ResultSet rows = getDelegate().getResultSet();
            return rows == null ? null : new Unescaping(rows, this);
        }
    }

    private static final class Unescaping extends DefaultResultSet {
        Unescaping(ResultSet rows, Statement statement) {
            super(rows, statement);
        }

        @Override
        public @Nullable String getString(int column) throws SQLException {
            return unescape(super.getString(column));
        }

        @Override
        public @Nullable String getString(String column) throws SQLException {
            return unescape(super.getString(column));
        }
    }
}
