package dev.weir.adapters.jdbc;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;

/** Inserts rows by one statement, with an array for each column. Unlike COPY, that can leave duplicates out. */
final class PostgreSqlArrays {
    private PostgreSqlArrays() {}

    static void insert(Connection connection, Insert insert, List<@Nullable Object[]> rows) throws SQLException {
        List<Element> elements = insert.columns().stream().map(Element::of).toList();
        // In the select list, unnest yields row by row. In FROM it would first copy each array.
        String sql = elements.stream()
                .map(element -> "unnest(?::" + element.type + "[])")
                .collect(joining(", ", insert.head() + "select ", insert.tail()));
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int column = 0; column < elements.size(); column++) {
                Element element = elements.get(column);
                statement.setArray(column + 1, connection.createArrayOf(element.type, element.array(rows, column)));
            }
            statement.executeUpdate();
        }
    }

    /** The types whose arrays the driver sends in binary. */
    private enum Element {
        NUMBER("int8"),
        BOOLEAN("bool"),
        TEXT("text"),
        BYTES("bytea");

        private final String type;

        Element(String type) {
            this.type = type;
        }

        static Element of(Field<?> column) {
            if (column.getDataType().isNumeric()) {
                return NUMBER;
            }
            if (column.getDataType().isString()) {
                return TEXT;
            }
            return column.getDataType().isBinary() ? BYTES : BOOLEAN;
        }

        Object[] array(List<@Nullable Object[]> rows, int column) {
            Object[] array = switch (this) {
                case NUMBER -> new Long[rows.size()];
                case BOOLEAN -> new Boolean[rows.size()];
                case TEXT -> new String[rows.size()];
                case BYTES -> new byte[rows.size()][];
            };
            for (int row = 0; row < array.length; row++) {
                Object value = rows.get(row)[column];
                if (value instanceof String text) {
                    array[row] = NulEscaping.escape(text);
                } else if (value instanceof Integer number) {
                    array[row] = number.longValue();
                } else if (value != null) {
                    array[row] = value;
                }
            }
            return array;
        }
    }
}
