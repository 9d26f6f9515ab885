package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bootstrap.server.Server;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetFileTest {
    @TempDir
    Path data;

    private Server server;
    private Path file;
    private Shell add;

    @BeforeEach
    void serve() throws IOException {
        server = Servers.start(data);
        file = data.resolve("fleet.csv");
        add = new Shell("--csv", file, "--data", data);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private List<Device> devices() {
        return server.weir().devices().list(null, 100);
    }

    @Test
    void aSheetIsReadAsPeopleSaveIt() throws IOException {
        Files.writeString(
                file,
                "\uFEFFFleet in March,,,,\r\n\r\n Device ID ,NAME,Secret,Enabled,Min Interval Ms,\r\n"
                        + "007, \"Hall, \"\"east\"\"\" ,s3cret,TRUE,\"60,000\",\r\n,,,,\r\n"
                        + "356307042441013 ,\"two\nlines\",,no\r\n\r\n");

        assertThat(add.out("device", "add")).startsWith("registered 2 devices, updated 0");

        assertThat(devices())
                .extracting(
                        device -> List.of(device.id().value(), device.name(), device.enabled(), device.minIntervalMs()))
                .containsExactly(
                        List.of("007", "Hall, \"east\"", true, 60_000L),
                        List.of("356307042441013", "two\nlines", false, 0L));
        assertThat(devices().get(0).secret().matches("s3cret")).isTrue();
        assertThat(devices().get(1).secret()).isNull();
    }

    @Test
    void aFileNamedWithoutItsFlagDoesNotBecomeADevice() throws IOException {
        Files.writeString(file, "id\nmeter\n");

        Outcome.of("device", "add", file, "--data", data).assertFailed(2, "write --csv before it");

        assertThat(devices()).isEmpty();
    }

    @Test
    void eachFaultyLineIsNamedAndNothingChanges() throws IOException {
        Files.writeString(file, """
                id,name,enabled,minIntervalMs
                good,"two
                lines",,

                ,nameless,,
                a,,perhaps,
                b,,,1.000
                c,,,86400001
                good,another,,
                3.56307E+14,,,
                d,Hall, east,true,5
                weir:damaged,,,
                Total,,,5
                """);

        Outcome outcome = add.run("device", "add");

        assertThat(outcome.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("fleet.csv, line 5: there is no device id"),
                        line -> assertThat(line).contains("line 6: enabled is \"perhaps\""),
                        line -> assertThat(line).contains("line 7: minIntervalMs is \"1.000\""),
                        line -> assertThat(line).contains("line 8:", "86400000"),
                        line -> assertThat(line).contains("line 9:", "also on line 2"),
                        line -> assertThat(line).contains("line 10:", "a spreadsheet has rounded"),
                        line -> assertThat(line).contains("line 11:", "not in quotes"),
                        line -> assertThat(line).contains("line 12:", "reserved"),
                        line -> assertThat(line).contains("line 13:", "the end of a table"),
                        line -> assertThat(line).contains("nothing was changed", "9 faulty lines"));
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(devices()).isEmpty();
    }

    @Test
    void theHeaderShowsTheDelimiter() throws IOException {
        for (String sheet :
                List.of("id;name\na;x,y\n", "\"id\";\"name\"\n\"a\";\"x,y\"\n", "sep=;\nname;id\nx,y;a\n")) {
            Files.writeString(file, sheet);

            add.out("device", "add");

            assertThat(devices()).extracting(Device::name).containsExactly("x,y");
        }
        Files.writeString(file, "id\tname\tsecret\nb\t\ts3cret\n");
        add.run("device", "add", "--delimiter", ";").assertFailed(1, "no column \"id\"");
        add.out("device", "add", "--delimiter", "tab");
        assertThat(devices().get(1).name()).isNull();
    }

    @Test
    void anotherEncodingIsNamedAndNotGuessed() throws IOException {
        Files.writeString(file, "id,name\na,Küche\n", ISO_8859_1);
        assertThat(add.run("device", "add").err()).contains("line 2: this is not UTF-8", "--encoding");
        add.out("device", "add", "--encoding", "windows-1252");

        Files.writeString(file, "id,name\nb,Küche\n", UTF_16);
        add.run("device", "add").assertFailed(1, "line 1", "utf-16");
        add.out("device", "add", "--encoding", "utf-16");

        assertThat(devices()).extracting(Device::name).containsExactly("Küche", "Küche");
    }

    @Test
    void anUnknownColumnIsPublishedOnlyWhenAskedFor() throws IOException {
        Files.writeString(file, "id,Site,password\na,Oslo,s3cret\n");

        add.run("device", "add").assertFailed(1, "\"Site,password\"", "--attribute-columns");
        add.run("device", "add", "--attribute-columns", "town").assertFailed(1, "no column \"town\"");
        add.out("device", "add", "--attribute-columns", "site", "--ignore-columns", "password");

        assertThat(devices()).extracting(Device::attributesJson).containsExactly("{\"site\":\"Oslo\"}");
    }

    @Test
    void anEmptyCellLeavesAKnownDeviceItsSecret() throws IOException {
        server.weir().devices().save(DeviceId.of("a"), device -> device.withSecret("s3cret"));
        Files.writeString(file, "id,name,secret\na,Boiler,\n");

        assertThat(add.json("device", "add").path("updated").asInt()).isEqualTo(1);

        assertThat(devices().get(0).secret().matches("s3cret")).isTrue();
    }

    @Test
    void aFileThatIsNoSheetIsRefusedWithItsCause() throws IOException {
        add.run("device", "add").assertFailed(1, "fleet.csv: there is no such file");
        for (List<String> sheet : List.of(
                List.of("", "is empty"),
                List.of("a,Boiler\nb,Hall\n", "line 1: there is no column \"id\""),
                List.of("id,name\na,Boiler\nname,id\n", "line 3: this is another header"),
                List.of("id,name,Name\n", "two columns named \"Name\""),
                List.of("id,name\na,\"Boiler\nb,Hall\n", "line 2: a quote is not closed"))) {
            Files.writeString(file, sheet.get(0));
            add.run("device", "add").assertFailed(1, sheet.get(1));
        }
        assertThat(devices()).isEmpty();
    }

    @Test
    void secretsAreMadeOnlyForDevicesThatHaveNone() throws IOException {
        server.weir().devices().save(DeviceId.of("fielded"), device -> device.withSecret("in the field"));
        Files.writeString(file, "id,secret,via\n\"=a,b\",,HTTP\nfielded,,\ngiven,s3cret,any\n");

        Outcome first = add.run("device", "add", "--generate-secret");

        assertThat(first.out()).matches("id,secret\n\"'=a,b\",\"?[0-9a-f]{32}\"?\n");
        assertThat(first.err()).contains("registered 2 devices, updated 1");
        assertThat(add.out("device", "add", "--generate-secret")).isEqualTo("id,secret\n");
        String made = first.out().replaceAll("(?s).*([0-9a-f]{32}).*", "$1");
        assertThat(devices()).extracting(Device::via).containsExactly("http", null, "any");
        assertThat(devices())
                .zipSatisfy(
                        List.of(made, "in the field", "s3cret"),
                        (device, secret) ->
                                assertThat(device.secret().matches(secret)).isTrue());
    }
}
