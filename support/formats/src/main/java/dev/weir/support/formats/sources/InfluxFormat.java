package dev.weir.support.formats.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** InfluxDB's line protocol, behind its v1 and v2 write APIs. Each line is one reading, as JSON. */
final class InfluxFormat implements HttpFormat {
    private static final String PRECISION = "precision";
    private static final Pattern CREATE_DATABASE = Pattern.compile("(?i)\\s*create\\s+database\\s[^;]+;?\\s*");
    private static final Response NO_CONTENT = new Response(204, "");

    private final String deviceTag;

    InfluxFormat(FormatSettings settings) {
        deviceTag = settings.get("device", InfluxFormat::tagName).orElse("host");
    }

    private static String tagName(String name) {
        if (name.isEmpty() || name.startsWith("/")) {
            throw new IllegalArgumentException("for this format, give the name of a tag, such as \"host\"");
        }
        return name;
    }

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        TimeUnit unit = precision(delivery);
        var lines = new LineProtocol(delivery.body().sharedBytes());
        var mapped = new ArrayList<Mapped>();
        while (lines.hasNext()) {
            if (mapped.size() == JsonValue.MAX_PARTS) {
                throw new IllegalArgumentException("the body has more than " + JsonValue.MAX_PARTS + " lines");
            }
            mapped.add(next(lines, unit, delivery));
        }
        return mapped.isEmpty() ? Records.ignored("the body has no lines") : mapped;
    }

    private Mapped next(LineProtocol lines, TimeUnit unit, Delivery delivery) {
        LineProtocol.Point point;
        try {
            point = lines.next();
        } catch (IllegalArgumentException e) {
            return new Mapped.Unmappable(null, lastLine(lines, delivery), "" + e.getMessage());
        }
        return Records.map(
                lastLine(lines, delivery),
                () -> point.tags().get(deviceTag),
                device -> Mapped.Reading.of(device, "", time(point.timestamp(), unit), Payload.json(point.toJson())));
    }

    private static Delivery lastLine(LineProtocol lines, Delivery delivery) {
        return delivery.withBody(Payload.of("text/plain", lines.line()));
    }

    private static @Nullable DeviceTime time(@Nullable BigInteger timestamp, TimeUnit unit) {
        if (timestamp == null) {
            return null;
        }
        BigInteger nanos = timestamp.multiply(BigInteger.valueOf(unit.toNanos(1)));
        if (nanos.bitLength() >= Long.SIZE) {
            throw new IllegalArgumentException(
                    "the timestamp " + timestamp + " is outside the years 1677 to 2262; check the precision");
        }
        return DeviceTime.of(Instant.EPOCH.plusNanos(nanos.longValue()));
    }

    private static TimeUnit precision(Delivery delivery) {
        String precision = delivery.properties().getOrDefault(PRECISION, "");
        return switch (precision) {
            case "", "n", "ns" -> TimeUnit.NANOSECONDS;
            case "u", "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "s" -> TimeUnit.SECONDS;
            case "m" -> TimeUnit.MINUTES;
            case "h" -> TimeUnit.HOURS;
            default ->
                throw new IllegalArgumentException(
                        "the precision " + Text.quote(precision) + " is not ns, us, ms, s, m or h");
        };
    }

    @Override
    public Optional<Response> intercept(String path, Delivery delivery) {
        precision(delivery);
        return switch (path) {
            case "", "write", "api/v2/write" -> Optional.empty();
            case "ping" -> Optional.of(NO_CONTENT);
            case "health" -> Optional.of(new Response(200, "{\"name\":\"weir\",\"status\":\"pass\"}"));
            case "query" -> Optional.of(query(delivery));
            default ->
                throw new IllegalArgumentException(
                        "of InfluxDB's API, a source has /write, /api/v2/write, /query, /ping and /health");
        };
    }

    /** Clients create their database before they write. */
    private static Response query(Delivery delivery) {
        List<String> inForm = UrlEncoded.parse(new String(delivery.body().sharedBytes(), ISO_8859_1))
                .getOrDefault("q", List.of(""));
        if (!CREATE_DATABASE
                .matcher(delivery.properties().getOrDefault("q", inForm.get(0)))
                .matches()) {
            throw new IllegalArgumentException(
                    "the only query that a source takes is CREATE DATABASE; read from Weir's feeds");
        }
        return new Response(200, "{\"results\":[{\"statement_id\":0}]}");
    }

    @Override
    public Set<String> parameters() {
        return Set.of(PRECISION, "q");
    }

    @Override
    public Set<String> unusedParameters() {
        return Set.of("db", "rp", "u", "consistency", "org", "orgID", "bucket", "epoch", "verbose");
    }

    @Override
    public Set<String> secretParameters() {
        return Set.of("p");
    }

    @Override
    public Response accepted() {
        return NO_CONTENT;
    }

    /** Telegraf drops its batch on any 4xx, 429 too. */
    @Override
    public int busyStatus(int usual) {
        return 503;
    }
}
