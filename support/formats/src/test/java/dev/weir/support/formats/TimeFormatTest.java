package dev.weir.support.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.message.DeviceTime;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeFormatTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2025-10-26 02:30 CEST | yyyy-MM-dd HH:mm z | 2025-10-26T00:30:00Z
            2025-10-26 02:30 CET  | yyyy-MM-dd HH:mm z | 2025-10-26T01:30:00Z
            2025-10-26 12         | yyyy-MM-dd HH      | 2025-10-26T11:00:00Z
            """)
    void noPartOfATimeIsIgnored(String text, String format, Instant expected) {
        assertThat(new TimeFormat(format, ZoneId.of("Europe/Berlin"), "--")
                        .read("time", text)
                        .toInstant())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01T10:00:00Z           |                     |
            2026-03-01t10:00z              |                     |
            2026-03-01 11:00:00+01         |                     |
            2026-03-01 11:00:00 +0100      |                     |
            2026-03-01T15:30:00.0009+05:30 |                     | Asia/Tokyo
            2026-03-01 10:00:00 UTC        |                     | Asia/Tokyo
            2026-03-01 11:00:00            |                     | Europe/Berlin
            2026-03-01                     |                     | -10:00
            1772359200000                  |                     |
            1772359200.0                   | seconds             |
            1772359200000000999            | nanos               |
            01.03.2026 11:00               | dd.MM.yyyy HH:mm    | Europe/Berlin
            3/1/26 5:00 am                 | M/d/yy h:mm a       | America/New_York
            2026/3/1 5:00\u202fAM          |                     | America/New_York
            2026-02-28 24:00               |                     | -10:00
            2026-02-28 24:00:00-10:00      |                     |
            28.02.2026 24:00               | dd.MM.yyyy HH:mm    | -10:00
            2026-03-01 11:00:00 CET        |                     | Asia/Tokyo
            2026-03-01 18:00:00 CST        |                     | Asia/Shanghai
            2026-03-01 05:00 EST           | yyyy-MM-dd HH:mm z  |
            2026-03-01 -10:00              | yyyy-MM-dd XXX      | UTC
            46082.41667                    | serial              | UTC
            46082,4583333333               | serial              | Europe/Berlin
            """)
    void oneMomentIsReadFromEachSpelling(String text, String format, ZoneId zone) {
        assertThat(Instant.ofEpochMilli(
                        new TimeFormat(format, zone, "--").read("time", text).epochMs()))
                .isEqualTo("2026-03-01T10:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01 11:00:00  |                  |               | --time-zone
            2026-03-01 10:00-10:15 |                | UTC           | may be an interval
            2026-03-01 11:00 GST |                  |               | does not settle
            2026-07-01 11:00 CLT |                  | UTC           | does not settle
            01/03/2026 11:00     |                  | UTC           | --time-format
            1772359200           |                  |               | its unit
            20240301120000       |                  |               | --time-format
            202403011200         |                  |               | --time-format
            46082.41667          |                  |               | its unit
            2026-02-30T10:00:00Z |                  |               | use RFC 3339
            2026-02-30 10:00     |                  | UTC           | write it as
            30.02.2026           | dd.MM.yyyy       | UTC           | no time
            01.03.2026 11:00     | dd.MM.yyyy hh:mm | UTC           | AM or PM
            2026-10-25 02:30:00  |                  | Europe/Berlin | twice
            2026-03-29 02:30:00  |                  | Europe/Berlin | skipped
            9999999999999999999  | seconds          |               | no time
            1772359200000        | seconds          |               | no time
            240301120000         |                  |               | --time-format
            13032024120000       |                  |               | --time-format
            2026-03-01 11:00 CEST |                 | Europe/Berlin | zone's name
            2026-03-01 04:00 CST |                  |               | zone's name
            2026-03-01 11:00:30  | yyyy-MM-dd HH:mm:SS | UTC        | HH:mm:ss
            1.3.26               | d.M.y            | UTC           | no time
            2026-03-01 24:30     |                  | UTC           | write it as
            """)
    void aTimeThatIsUnclearIsRefusedWithTheFix(String text, String format, ZoneId zone, String fix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TimeFormat(format, zone, "--").read("time", text))
                .withMessageContainingAll(text, fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01T10:00:00.123456789Z |
            2026-03-01 11:00:00.123456789  |
            1772359200123.456789           |
            1772359200.123456789           | seconds
            1772359200123456.789           | micros
            1772359200123456789            | nanos
            01.03.26 11:00:00,123456789    | dd.MM.yy HH:mm:ss,SSSSSSSSS
            """)
    void eachSpellingKeepsItsNanoseconds(String text, String format) {
        assertThat(new TimeFormat(format, ZoneId.of("Europe/Berlin"), "--").read("time", text))
                .isEqualTo(new DeviceTime(1_772_359_200_123L, 456_789));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            yyyy-mm-dd HH:MM:ss      | mm the minute
            yyyy-MM-dd'T'HH:mm:ss'Z' | times are in UTC
            """)
    void aPatternThatWouldShiftEachTimeIsRefused(String format, String cause) {
        assertThatThrownBy(() -> new TimeFormat(format, ZoneId.of("Europe/Berlin"), "--"))
                .hasMessageContaining(cause);
    }
}
