package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.testkit.ManualClock.START_MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.SeriesPoint;
import dev.weir.domain.reading.SeriesStep;
import dev.weir.testkit.fault.FaultyStorage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SeriesTest {
    private static final Function<byte[], Number> BARE_NUMBER =
            payload -> payload.length == 0 ? null : new BigDecimal(new String(payload, UTF_8));

    private final SteppedWeir node = new SteppedWeir();

    @Test
    void eachStepWithNumbersHasItsAggregatesAndFirstAndLastGoByTime() {
        store("2026-03-01T10:14:59.999Z", "2");
        store("2026-03-01T10:00:00Z", "4");
        store("2026-03-01T10:07:00Z", "9", "-3");
        store("2026-03-01T10:15:00Z", "");
        store("2026-03-01T10:31:00Z", "5", "6");

        List<SeriesPoint> points = series("15m", "UTC");

        assertThat(points)
                .containsExactly(
                        point("2026-03-01T10:00:00Z", 4, -3, 9, 12, 4, 2),
                        point("2026-03-01T10:30:00Z", 2, 5, 6, 11, 5, 6));
        assertThat(points.get(1).avg()).isEqualTo("5.5");
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 2026-03-27T23:00:00Z, 24, 23, 24",
        "Europe/Berlin, 2026-10-23T22:00:00Z, 24, 25, 24",
        "America/Sao_Paulo, 2018-11-03T03:00:00Z, 24, 23, 24",
        "America/Havana, 2026-10-31T04:00:00Z, 24, 25, 24",
        "Pacific/Apia, 2011-12-29T10:00:00Z, 24, 24, 24",
        "Asia/Kathmandu, 2026-01-01T18:15:00Z, 24, 24, 24"
    })
    void daysFollowTheZone(String zone, Instant midnight, long first, long second, long third) {
        for (long hour = 0; hour < first + second + third; hour++) {
            store(midnight.plus(Duration.ofHours(hour)).toString(), "1");
        }

        assertThat(series("1d", zone))
                .extracting(SeriesPoint::time, SeriesPoint::count)
                .containsExactly(
                        tuple(midnight, first),
                        tuple(midnight.plus(Duration.ofHours(first)), second),
                        tuple(midnight.plus(Duration.ofHours(first + second)), third));
    }

    @Test
    void weeksStartOnMondayAlsoBefore1970() {
        store("1969-12-28T23:59:59Z", "1");
        store("1969-12-31T23:59:59Z", "1");

        assertThat(series("7d", "UTC"))
                .extracting(point -> point.time().toString())
                .containsExactly("1969-12-22T00:00:00Z", "1969-12-29T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource({
        "0.1 0.2, 0.3, 0.15",
        "9223372036854775807 9223372036854775805, 18446744073709551612, 9223372036854775806",
        "1e300 3 -1e300, 3, 1",
        "1.7e308 1.6e308, 3.3e308, 1.65e308",
        "1.8e308 1e999999999 4, 4, 4",
        "1e-999999999 0e999999999 0e-999999999 4, 4, 1"
    })
    void sumsAreExactAndNumbersPastTheRangeOfADoubleAreLeftOut(String numbers, BigDecimal sum, BigDecimal avg) {
        store("2026-03-01T10:00:00Z", numbers.split(" "));

        assertThat(series("1h", "UTC")).singleElement().satisfies(point -> {
            assertThat(point.sum()).isEqualByComparingTo(sum);
            assertThat(point.avg()).isEqualByComparingTo(avg);
        });
    }

    @Test
    void aFieldMayGiveDoublesOfWhichOnlyTheFiniteCount() {
        store("2026-03-01T10:00:00Z", "NaN", "-Infinity", "0.1", "0.2");

        assertThat(node.weir
                        .devices()
                        .series(
                                HistoryQuery.all(METER),
                                SeriesStep.parse("1h", ZoneOffset.UTC),
                                payload -> Double.valueOf(new String(payload, UTF_8))))
                .extracting(SeriesPoint::sum)
                .containsExactly(new BigDecimal("0.3"));
    }

    @Test
    void aPeriodOfTooManyStepsIsRefusedBeforeAnythingIsRead() {
        SeriesStep second = SeriesStep.parse("1s", ZoneOffset.UTC);
        Devices devices = node.weir.devices();
        int calls = node.storage.calls(FaultyStorage.ANY);

        assertThatThrownBy(() -> devices.series(new HistoryQuery(METER, 0, 10_000_000, null), second, BARE_NUMBER))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("10001 steps of 1s, over the limit of 10000");

        assertThat(node.storage.calls(FaultyStorage.ANY)).isEqualTo(calls);
        assertThat(devices.series(new HistoryQuery(METER, 0, 9_999_999, null), second, BARE_NUMBER))
                .isEmpty();
    }

    @Test
    void anOpenEndPassesOverTimesThatNoDateCanName() {
        store("-200000-01-01T00:00:00Z", "1");
        store("+200000-01-01T00:00:00Z", "1");
        assertThat(series("1d", "UTC")).isEmpty();

        store("2026-03-01T10:00:00Z", "1");
        assertThat(series("1s", "UTC")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0m", "15", "m", "-1h", "1.5h", "1w", "1M", "1000000d"})
    void aStepOfAnotherFormIsRefused(String step) {
        assertThatThrownBy(() -> SeriesStep.parse(step, ZoneOffset.UTC))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("as in 15m");
    }

    private void store(String time, String... payloads) {
        long timeMs = Instant.parse(time).toEpochMilli();
        node.weir.backfill(Stream.of(payloads)
                .map(payload -> new Arrival(Message.timed(METER, "", timeMs, Payload.json(payload)), START_MS, true))
                .toList());
        node.weir.settle();
    }

    private List<SeriesPoint> series(String step, String zone) {
        return node.weir
                .devices()
                .series(HistoryQuery.all(METER), SeriesStep.parse(step, ZoneId.of(zone)), BARE_NUMBER);
    }

    private static SeriesPoint point(String time, long count, int min, int max, int sum, int first, int last) {
        return new SeriesPoint(
                Instant.parse(time),
                count,
                BigDecimal.valueOf(min),
                BigDecimal.valueOf(max),
                BigDecimal.valueOf(sum),
                BigDecimal.valueOf(first),
                BigDecimal.valueOf(last));
    }
}
