package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The classic server's work for each message: look up the device, search for a duplicate, insert, commit. */
final class Inline extends SqlPeer {
    Inline() throws IOException, SQLException {
        super(Site.Engine.MARIADB);
        site.execute(
                "CREATE TABLE fleet (name VARBINARY(64) PRIMARY KEY, id INT)",
                "CREATE TABLE history (device INT, time BIGINT, payload BLOB, PRIMARY KEY (device, time))",
                "INSERT INTO fleet SELECT CONCAT('" + Workload.ID_PREFIX + "', seq), seq FROM seq_0_to_"
                        + (Workload.DEVICES - 1));
    }

    @Override
    void write(Connection connection) throws SQLException {
        try (PreparedStatement lookUp = connection.prepareStatement("SELECT id FROM fleet WHERE name = ?");
                PreparedStatement search =
                        connection.prepareStatement("SELECT 1 FROM history WHERE device = ? AND time = ?");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO history VALUES (?, ?, ?)")) {
            insert.setBytes(3, Workload.payload());
            while (writers.goOn()) {
                long number = writers.take();
                for (int copies = Workload.isResent(number) ? 2 : 1; copies > 0; copies--) {
                    int device = idOf(lookUp, number);
                    try (ResultSet same = bind(search, device, number).executeQuery()) {
                        if (!same.next()) {
                            bind(insert, device, number).executeUpdate();
                        }
                    }
                }
                writers.count(1);
            }
        }
    }

    @Override
    String countQuery() {
        return "SELECT COUNT(*) FROM history";
    }

    private static int idOf(PreparedStatement lookUp, long number) throws SQLException {
        lookUp.setString(1, Workload.ID_PREFIX + Workload.deviceOf(number));
        try (ResultSet device = lookUp.executeQuery()) {
            Report.require(device.next(), "a device is missing");
            return device.getInt(1);
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, int device, long number) throws SQLException {
        statement.setInt(1, device);
        statement.setLong(2, Workload.timeMsOf(number));
        return statement;
    }
}
