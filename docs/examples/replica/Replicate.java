import dev.weir.client.feed.CursorStore;
import dev.weir.client.feed.FeedClient;
import dev.weir.client.feed.FeedEntry;
import dev.weir.client.feed.ResynchroniseException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Keeps the SQLite table {@code replica} equal to a state feed. Rows and cursor are committed together, so it can be
 * killed at any moment.
 *
 * <pre>WEIR_TOKEN=TOKEN java -cp weir.jar Replicate.java http://127.0.0.1:8080 devices jdbc:sqlite:replica.db</pre>
 */
public final class Replicate {

    public static void main(String[] args) throws Exception {
        String token = System.getenv("WEIR_TOKEN");
        if (args.length != 3 || token == null) {
            System.err.println("usage: WEIR_TOKEN=TOKEN java -cp weir.jar Replicate.java SERVER FEED JDBC_URL");
            System.exit(2);
        }
        FeedClient feed =
                FeedClient.builder(URI.create(args[0]), args[1]).token(token).build();

        try (Connection db = DriverManager.getConnection(args[2])) {
            execute(db, "CREATE TABLE IF NOT EXISTS replica (subject TEXT PRIMARY KEY, data BLOB NOT NULL)");
            db.setAutoCommit(false); // From here on, the cursor store commits.
            CursorStore cursor = CursorStore.inDatabase(db, "replica");
            while (true) {
                try {
                    feed.follow(cursor, entries -> apply(db, entries));
                } catch (ResynchroniseException e) {
                    System.err.println(e.getMessage());
                    execute(db, "DELETE FROM replica");
                    cursor.clear();
                }
            }
        }
    }

    private static void apply(Connection db, List<FeedEntry> entries) throws SQLException {
        try (PreparedStatement put = db.prepareStatement("REPLACE INTO replica (subject, data) VALUES (?, ?)");
                PreparedStatement delete = db.prepareStatement("DELETE FROM replica WHERE subject = ?")) {
            for (FeedEntry entry : entries) {
                String subject = entry.subject().orElseThrow();
                if (entry.isTombstone()) {
                    delete.setString(1, subject);
                    delete.executeUpdate();
                } else {
                    put.setString(1, subject);
                    put.setBytes(2, entry.data());
                    put.executeUpdate();
                }
            }
        }
    }

    private static void execute(Connection db, String sql) throws SQLException {
        try (Statement statement = db.createStatement()) {
            statement.execute(sql);
        }
    }
}
