package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.application.Caller;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.SeriesPoint;
import dev.weir.domain.reading.SeriesStep;
import dev.weir.support.formats.Times;
import dev.weir.support.formats.series.JsonField;
import dev.weir.support.web.Call;
import dev.weir.support.web.Period;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The numbers of one field of a device's payloads, summed up by step, as JSON or CSV. */
final class DeviceSeries {
    private static final List<String> COLUMNS = List.of("time", "count", "min", "max", "avg", "sum", "first", "last");

    private final Weir weir;
    private final Executor scans;

    DeviceSeries(Weir weir, Executor scans) {
        this.weir = weir;
        this.scans = scans;
    }

    void read(Call call, Caller caller) {
        Request request = call.request();
        DeviceId device = request.device();
        caller.requireHistoryOf(device);
        if (!request.has("field")) {
            throw Problem.badRequest(
                    "field is missing; give a name such as kwh, a JSON Pointer, or nothing for a bare number");
        }
        JsonField field = JsonField.of(Objects.requireNonNullElse(request.parameter("field"), ""));
        SeriesStep step = SeriesStep.parse(Objects.requireNonNullElse(request.parameter("step"), "1h"), zone(request));
        Period period = Period.of(request, weir.time().wallMs());
        var query = new HistoryQuery(device, period.firstMs(), period.lastMs(), null);
        var scan = new Scan(call);
        Function<byte[], @Nullable Number> number = payload -> {
            scan.stopIfAbandoned();
            return field.apply(payload);
        };
        call.answerOn(
                scans,
                () -> reply(request, Problem.checkingInput(() -> weir.devices().series(query, step, number))));
    }

    /** An offset's plus may have become a space. */
    private static ZoneId zone(Request request) {
        String name = request.parameter("zone");
        return name == null ? ZoneOffset.UTC : Times.zone(name.replace(' ', '+'));
    }

    private static Reply reply(Request request, List<SeriesPoint> points) {
        Stream<List<String>> rows = points.stream().map(DeviceSeries::cells);
        if (Accept.wantsCsv(request)) {
            return Pages.reply(request, Csv.MEDIA_TYPE, Csv.of(Stream.concat(Stream.of(COLUMNS), rows)), false);
        }
        String json = rows.map(DeviceSeries::json).collect(Collectors.joining(",", "[", "]"));
        return Pages.reply(request, "application/json", json.getBytes(UTF_8), false);
    }

    private static List<String> cells(SeriesPoint point) {
        return Stream.of(
                        point.time(),
                        point.count(),
                        point.min(),
                        point.max(),
                        point.avg(),
                        point.sum(),
                        point.first(),
                        point.last())
                .map(Object::toString)
                .toList();
    }

    private static String json(List<String> cells) {
        ObjectNode json = Reply.object().put(COLUMNS.get(0), cells.get(0));
        for (int i = 1; i < COLUMNS.size(); i++) {
            json.putRawValue(COLUMNS.get(i), new RawValue(cells.get(i)));
        }
        return json.toString();
    }
}
