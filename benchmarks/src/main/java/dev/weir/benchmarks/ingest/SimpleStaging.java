package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Site;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** One insert and one commit for each message, into a table with no other index, which nothing empties. */
final class SimpleStaging extends SqlPeer {
    SimpleStaging() throws IOException, SQLException {
        super(Site.Engine.MARIADB);
        site.execute("CREATE TABLE inbox (id BIGINT AUTO_INCREMENT PRIMARY KEY, device VARBINARY(64), time BIGINT,"
                + " payload BLOB)");
    }

    @Override
    void write(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO inbox VALUES (NULL, ?, ?, ?)")) {
            insert.setBytes(3, Workload.payload());
            while (writers.goOn()) {
                long number = writers.take();
                insert.setString(1, Workload.ID_PREFIX + Workload.deviceOf(number));
                insert.setLong(2, Workload.timeMsOf(number));
                insert.executeUpdate();
                if (Workload.isResent(number)) {
                    insert.executeUpdate();
                }
                writers.count(1);
            }
        }
    }

    /** Its resends are still there: setting them aside would be a settler's work. */
    @Override
    String countQuery() {
        return "SELECT COUNT(DISTINCT device, time) FROM inbox";
    }
}
