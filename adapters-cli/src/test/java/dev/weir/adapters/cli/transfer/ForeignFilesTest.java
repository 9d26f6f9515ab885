package dev.weir.adapters.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Made-up files in the shapes that other programs write. */
class ForeignFilesTest {
    private static final Path SAMPLES = Path.of("src/test/resources/import");
    private static final String BERLIN_IN_ORDER = "--time-zone Europe/Berlin --repeated-hour order";

    @TempDir
    Path folder;

    private Imported read(String text, String flags) throws IOException {
        return Imported.from(Files.writeString(folder.resolve("history.txt"), text), flags);
    }

    private static void assertGives(Imported imported, String readings) {
        assertThat(imported.faults).isEmpty();
        assertThat(imported.readings).containsExactlyElementsOf(readings.lines().toList());
    }

    static Stream<Arguments> samples() {
        return Stream.of(
                arguments("no-device-column.csv", "--device m --time-zone Europe/Amsterdam", """
                        m 2026-02-03T07:00:00Z {'kWh.first':5120}
                        m 2026-02-03T08:00:00Z {'kWh.first':5121.5}"""),
                arguments(
                        "date-and-time-apart.csv",
                        "--device-column Meter --time-column Date,Clock --time-format dd/MM/yyyy HH:mm:ss"
                                + " --time-zone Europe/Brussels --decimal-comma",
                        """
                        m-1 2026-02-02T23:00:00Z {'Volume':0.125}
                        m-1 2026-02-02T23:15:00Z {'Volume':0.125}
                        m-1 2026-02-03T12:30:00Z {'Volume':0.250}"""),
                arguments("autumn-hour.csv", BERLIN_IN_ORDER, """
                        m-4 2025-10-25T23:30:00Z {'kwh':1.0}
                        m-4 2025-10-26T00:00:00Z {'kwh':1.1}
                        m-4 2025-10-26T00:30:00Z {'kwh':1.2}
                        m-4 2025-10-26T01:00:00Z {'kwh':1.3}
                        m-4 2025-10-26T01:30:00Z {'kwh':1.4}
                        m-4 2025-10-26T02:00:00Z {'kwh':1.5}"""),
                arguments("column-per-meter.csv", "--device-per-column", """
                        m1 2024-03-01T12:00:00Z {'value':1}
                        m2 2024-03-01T12:00:00Z {'value':2}"""),
                arguments("influx-two-headers.csv", "--device-column sensor_id", """
                        s-5c 2026-02-03T08:00:00Z {'_field':'co','_measurement':'air','_value':0.5,'site':'north','table':0}
                        s-6c 2026-02-03T08:00:00Z {'_field':'temp','_measurement':'indoor','_value':21.5,'room':'kitchen','table':1}"""),
                arguments("database-dump.tsv", "--time-zone UTC", """
                        n1 2024-03-01T12:00:00Z {'id':1,'kwh':1.5}
                        n1 2024-03-01T12:15:00Z {'id':2,'volts':230}"""),
                arguments("semicolons.csv", "", """
                        m-1 2026-02-03T08:00:00Z {}
                        m-1 2026-02-03T09:00:00Z {'kwh':7}"""),
                arguments("sub-millisecond.csv", "", """
                        s-10 2026-02-03T08:00:00.000100Z {'level':0}
                        s-10 2026-02-03T08:00:00.000350Z {'level':1}
                        s-10 2026-02-03T08:00:00.000600Z {'level':0}
                        s-10 2026-02-03T08:00:00.000850Z {'level':1}"""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("samples")
    void eachSampleGivesItsValues(String name, String flags, String readings) throws IOException {
        assertGives(Imported.from(SAMPLES.resolve(name), flags), readings);
    }

    @Test
    void digitsForADateAreNotTakenForMilliseconds() throws IOException {
        Imported imported = Imported.from(SAMPLES.resolve("digits-for-a-date.csv"), "");

        assertThat(imported.readings).isEmpty();
        assertThat(imported.faults).hasSize(2).allMatch(fault -> fault.contains("--time-format"));
    }

    static Stream<Arguments> platformsAndLoggers() {
        return Stream.of(
                arguments(
                        "Home Assistant",
                        "--device-column entity_id --time-column last_changed --ignore-columns state",
                        """
                        entity_id,state,last_changed,v
                        007,on,2026-03-01T10:00:00.000Z,1.5"""),
                arguments("ThingsBoard", "--device-column Entity Name --time-zone UTC", """
                        Timestamp;Entity Name;v
                        2026-03-01 10:00:00;007;1.5"""),
                arguments("ThingSpeak", "--device 007 --time-column created_at --id-column entry_id", """
                        created_at,entry_id,v,field2
                        2026-03-01 11:00:00 CET,113,1.5,"""),
                arguments("Grafana", "--device 007", "\uFEFFsep=;\r\n\"Time\";\"v\"\r\n1772359200000;1.5\r\n"),
                arguments("Shelly", "--device 007 --time-column Date/time UTC --time-zone UTC", """
                        Date/time UTC,v
                        2026-03-01 10:00,1.5"""),
                arguments("Traccar", "--time-column fixTime", """
                        [{"deviceId": "007", "fixTime": "2026-03-01T10:00:00.000+00:00", "v": 1.5}]"""),
                arguments("Campbell TOA5", "--device 007 --time-zone +01:00 --ignore-columns RECORD", """
                        "TOA5","mast","CR1000","1234","CR1000.Std.32","CPU:mast.CR1","5678","Hourly"
                        "TIMESTAMP","RECORD","v","flux"
                        "TS","RN","Volts","W/m^2"
                        "","","Min","Avg"
                        "2026-03-01 11:00:00",0,1.5,"NAN\""""),
                arguments(
                        "HOBO",
                        "--device 007 --time-column Date Time, GMT-05:00 --time-format MM/dd/yy hh:mm:ss a"
                                + " --time-zone GMT-05:00 --ignore-columns #",
                        """
                        "Plot Title: pond"
                        "#","Date Time, GMT-05:00","v"
                        1,03/01/26 05:00:00 AM,1.5"""),
                arguments(
                        "a utility",
                        "--device 007 --time-column Date,End --time-format d.M.yyyy HH:mm --time-zone -10:00",
                        """
                        Account;4711
                        Date;01.03.2026

                        Date;End;v
                        ;;kWh
                        28.02.2026;24:00;1.5"""));
    }

    static Stream<Arguments> databasesAndSpreadsheets() {
        return Stream.of(
                arguments("psql", "", """
                         device |          time          |  v  | w
                        --------+------------------------+-----+---
                         007    | 2026-03-01 11:00:00+01 | 1.5 |
                        (1 row)"""),
                arguments("mysql", "--time-zone UTC", """
                        +--------+---------------------+-----+------+
                        | device | time                | v   | w    |
                        +--------+---------------------+-----+------+
                        | 007    | 2026-03-01 10:00:00 | 1.5 | NULL |
                        +--------+---------------------+-----+------+"""),
                arguments("pandas", "", ",device,time,v\n0,007,2026-03-01 10:00:00+00:00,1.5"),
                arguments("a spreadsheet", "--time-format serial --time-zone UTC --decimal-comma", """
                        Device;Time;v;;
                        "=""007""\";46082,41667;1,5;;
                        ;;;;"""),
                arguments("a preamble that names the device", "", """
                        Device,007
                        device;time;v
                        007;2026-03-01T10:00Z;1.5"""));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"platformsAndLoggers", "databasesAndSpreadsheets"})
    void eachProgramsFileGivesTheSameReading(String program, String flags, String text) throws IOException {
        assertGives(read(text, flags), "007 2026-03-01T10:00:00Z {'v':1.5}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            device,time;3.56E+14,2026-03-01T10:00Z               |                                   | has rounded
            device,time;4e+14,2026-03-01T10:00Z                  |                                   | has rounded
            device,time;1001.0,2026-03-01T10:00Z                 |                                   | --text-columns
            device,time;8931080019073510000,2026-03-01T10:00Z    |                                   | --text-columns
            device,time;#REF!,2026-03-01T10:00Z                  |                                   | --text-columns
            device,time;NULL,2026-03-01T10:00Z                   |                                   | no device id
            device,messageid,v;a,NULL,1                          |                                   | no message id
            device,messageid,v;a,1.23E+15,1                      |                                   | has rounded
            device,time,v;a,yesterday,on                         |                                   | --time-format
            device,time;a,1.77236E+12                            |                                   | has rounded
            device,time;a,01/03/2026 10:00                       | --time-zone UTC                   | day or month
            device,time;a,2025-10-26 02:30                       | --time-zone Europe/Berlin         | --repeated-hour order
            device,date,time;a,2026-03-01,10:00                  | --time-zone UTC                   | DATE,TIME
            device,day,at;a,2026-03-01,10:00                     | --time-zone UTC --time-column day | "day,at"
            device,time;a,2026-03-01T10:00Z                      | --device b                        | its own device
            device,time,v;a,2026-03-01T10:00Z,1                  | --device-per-column               | its own device
            time,3.56E+14;2026-03-01T10:00Z,1                    | --device-per-column               | has rounded
            """)
    void aDoubtfulIdOrTimeIsRejectedWithItsCause(String lines, String flags, String cause) throws IOException {
        Imported imported = read(lines.replace(';', '\n'), flags == null ? "" : flags);

        assertThat(imported.readings).isEmpty();
        assertThat(imported.faults).singleElement().asString().startsWith("2: ").contains(cause);
    }

    @Test
    void thousandsMayBePartedBySpacesAndAFailedFormulaIsNoValue() throws IOException {
        String header = "device;messageid;a;b;c\n";

        assertGives(read(header + "m;1;5\u00a0120;123 456;#DIV/0!", ""), "m - {'a':5120,'b':'123 456'}");
        assertGives(read(header + "m;1;1 204,5;123 456;None", "--decimal-comma"), "m - {'a':1204.5,'b':123456}");
        assertThat(read(header + "m;1;1 204,5\n", "").faults)
                .singleElement()
                .asString()
                .contains("add --decimal-comma");
        assertThat(read(header + "m;1;1,204.5\n", "--decimal-comma").faults)
                .singleElement()
                .asString()
                .contains("thousands");
    }

    @Test
    void textColumnsAreTakenAsWritten() throws IOException {
        assertGives(
                read("device,time,country,t,T\n1.0,2026-03-01T10:00Z,NA,none,NA", "--text-columns device,country"),
                "1.0 2026-03-01T10:00:00Z {'country':'NA','t':'none'}");
    }

    @Test
    void aColumnPerDeviceKeepsAlikeIdsApartAndSkipsGaps() throws IOException {
        assertGives(read("time,1-11,11-1,007\n2026-03-01T10:00Z,1,2,n/a", "--device-per-column"), """
                1-11 2026-03-01T10:00:00Z {'value':1}
                11-1 2026-03-01T10:00:00Z {'value':2}""");
    }

    @Test
    void aHeaderThatLacksAColumnNamesTheFlags() {
        assertThatIOException()
                .isThrownBy(() -> read("Report\nmeter;time;v\na;1;2", ""))
                .withMessageContainingAll("line 2", "meter, time, v", "--device-column", "--device-per-column");
        assertThatIOException()
                .isThrownBy(() -> read("device,date,v\n", "--time-column date,clock"))
                .withMessageContaining("no column \"date,clock\"");
        assertThatIOException()
                .isThrownBy(() -> read("device,time,v\nroom,time,v\nhall,2026-03-01T10:00Z,1", ""))
                .withMessageContainingAll("line 2", "another header", "no column \"device\"");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("", "--device a --device-per-column"))
                .withMessageContaining("only one of");
    }

    @Test
    void utf16NeedsItsEncodingNamed() throws IOException {
        Path file = Files.writeString(
                folder.resolve("sheet.txt"), "\uFEFF\"device\"\ttime\t°C\r\na\t2026-03-01T10:00Z\t1\r\n", UTF_16LE);

        assertThatIOException().isThrownBy(() -> Imported.from(file, "")).withMessageContainingAll("line 1", "utf-16");
        assertGives(Imported.from(file, "--encoding utf-16"), "a 2026-03-01T10:00:00Z {'°C':1}");
    }

    @Test
    void aJsonArrayGivesTheReadingsOfItsObjectsAsLines() throws IOException {
        List<String> objects = IntStream.range(0, 2000)
                .mapToObj(n -> "{\"device\":\"é😀\", \"messageid\":" + n + ", \"v\":[1.50, \"}\"], \"w\":" + n + "}")
                .toList();

        Imported array = read("[\n[" + String.join(",\n", objects) + "],\n7, {\"device\": \"a\"}]", "");

        assertThat(array.readings).hasSize(2000).isEqualTo(read(String.join("\n", objects), "").readings);
        assertThat(array.faults).hasSize(2).allMatch(fault -> fault.startsWith("2002: "));
        assertThatIOException()
                .isThrownBy(() -> read("[" + objects.get(0) + ",\n{\"device\"", ""))
                .withMessageContaining("line 2: this is not JSON");
    }

    /** Times are in Berlin on the night that its clocks went from 03:00 back to 02:00, which was 01:00 UTC. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            03:00 02:30 02:00 02:30 02:00 01:30        | 02:00 01:30 01:00 00:30 00:00 23:30
            01:00 02:00 02:00 03:00                    | 23:00 00:00 01:00 02:00
            03:00 02:00 02:00 01:00                    | 02:00 01:00 00:00 23:00
            01:00 01:00 02:00 02:00 02:00 02:00        | 23:00 23:00 00:00 00:00 01:00 01:00
            01:30 02:30 02:30 02:00 02:00 03:00        | 23:30 00:30 00:30 01:00 01:00 02:00
            02:00 02:30 02:00 02:30                    | 00:00 00:30 01:00 01:30
            02:30 02:00 02:30 02:00                    | 01:30 01:00 00:30 00:00
            01:30 02:00 02:30 03:00                    | 23:30 02:00
            01:00 01:00 02:00 02:00 03:00              | 23:00 23:00 02:00
            01:30 02:30 02:00 02:30 02:00 03:00        | 23:30 02:00
            02:00 02:00 |
            """)
    void theRepeatedHourFollowsTheOrderOfRowsOrIsRejected(String local, String utc) throws IOException {
        String[] times = local.split(" ");
        Imported imported = read(
                Arrays.stream(times)
                        .map(time -> "a,2025-10-26 " + time + "\nb,2025-10-26 " + time + "\n")
                        .collect(Collectors.joining("", "device,time\n", "")),
                BERLIN_IN_ORDER);

        for (String device : List.of("a", "b")) {
            assertThat(imported.readings.stream()
                            .filter(reading -> reading.startsWith(device))
                            .map(reading -> reading.substring(13, 18)))
                    .containsExactly(utc == null ? new String[0] : utc.split(" "));
        }
        assertThat(imported.faults).hasSize(2 * times.length - imported.readings.size());
    }

    @Test
    void aGapInAColumnPerDeviceDoesNotHideTheRepeatedHour() throws IOException {
        assertGives(
                read(
                        "time,a\n2025-10-26 01:00,\n2025-10-26 02:00,\n2025-10-26 02:00,5",
                        BERLIN_IN_ORDER + " --device-per-column"),
                "a 2025-10-26T01:00:00Z {'value':5}");
    }

    @Test
    void onlySoMuchWaitsInTheRepeatedHour() {
        String row = "a,2025-10-26 02:00," + "x".repeat(1 << 20) + "\n";

        assertThatIOException()
                .isThrownBy(() -> read("device,time,v\n" + row.repeat(32), BERLIN_IN_ORDER))
                .withMessageContainingAll("line 33", "32 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            device;Interval;date;v/m;10:00-10:15;2026-03-01;1   | --time-column date --time-zone UTC | time of day
            device;messageid;lat/m;1;52.520/m;2;52.52           | --decimal-comma                    | both decimal and between thousands
            device;messageid;a;b/m;1;1;2/m;2;12                 | --decimal-comma                    | ends within this row
            device;messageid;v/1.001;1;1                        | --decimal-comma                    | changed this id
            device;messageid;v/01-Mar;1;1                       | --decimal-comma                    | changed this id
            """)
    void whatCouldBeMisreadIsRejectedWithItsCause(String lines, String flags, String cause) throws IOException {
        assertThat(read(lines.replace('/', '\n'), flags).faults)
                .singleElement()
                .asString()
                .contains(cause);
    }
}
