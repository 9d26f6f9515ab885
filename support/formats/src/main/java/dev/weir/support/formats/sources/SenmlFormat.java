package dev.weir.support.formats.sources;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Mapped;
import dev.weir.domain.source.SourceFormat;
import dev.weir.support.formats.Json;
import dev.weir.support.formats.TimeFormat;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** SenML in JSON (RFC 8428). Each record is resolved against the base fields in force, and is one reading. */
final class SenmlFormat implements SourceFormat {
    private static final Set<String> BASE_FIELDS = Set.of("bn", "bt", "bu", "bv", "bs", "bver");
    private static final List<String> VALUES = List.of("v", "vs", "vb", "vd");
    private static final BigDecimal VERSION = BigDecimal.TEN;
    // A time below this is relative to now.
    private static final BigDecimal FIRST_ABSOLUTE_TIME = BigDecimal.valueOf(1 << 28);
    private static final TimeFormat SECONDS = new TimeFormat("seconds", null, "");
    // Base fields are copied into each record, and exponents become digits.
    private static final int MAX_BASE_CHARS = 512;
    private static final int MAX_SCALE = 350;

    @Override
    public List<Mapped> read(Delivery delivery, long receivedAtMs) {
        JsonValue pack = JsonValue.parse(delivery.body().sharedBytes());
        if (!pack.isArray() || !pack.parts().values().stream().allMatch(JsonValue::isObject)) {
            throw new IllegalArgumentException("a SenML pack is a JSON array of objects");
        }
        var base = new TreeMap<String, JsonValue>();
        var mapped = new ArrayList<Mapped>();
        for (JsonValue record : pack.parts().values()) {
            var fields = new TreeMap<>(base);
            fields.putAll(record.parts());
            base.putAll(record.parts());
            base.keySet()
                    .removeIf(label -> !BASE_FIELDS.contains(label) && !(label.startsWith("b") && label.endsWith("_")));
            if (JsonValue.object(base).length() > MAX_BASE_CHARS) {
                throw new IllegalArgumentException(
                        "the base fields are over the limit of " + MAX_BASE_CHARS + " characters");
            }
            Delivery part = delivery.withBody(Payload.json("[" + JsonValue.object(fields) + "]"));
            mapped.add(
                    BASE_FIELDS.containsAll(fields.keySet())
                            ? new Mapped.Ignored("the record has only base fields")
                            : Records.map(
                                    part,
                                    () -> device(fields),
                                    device -> reading(device, fields, delivery.time(), receivedAtMs)));
        }
        return mapped.isEmpty() ? Records.ignored("the pack is empty") : mapped;
    }

    private static @Nullable String device(Map<String, JsonValue> fields) {
        String name = text(fields, "bn").replaceFirst("[-:./_]$", "");
        return name.isEmpty() ? null : name;
    }

    private static Mapped.Reading reading(
            @Nullable String device, Map<String, JsonValue> fields, @Nullable DeviceTime sentAt, long receivedAtMs) {
        Map<String, String> resolved = resolve(fields);
        BigDecimal given = sum(fields, "t");
        resolved.put("t", given.toPlainString());
        Payload identity = Payload.json(JsonValue.object(resolved));

        boolean relative = given.compareTo(FIRST_ABSOLUTE_TIME) < 0;
        DeviceTime now = sentAt == null ? DeviceTime.ofMillis(receivedAtMs) : sentAt;
        BigDecimal seconds = relative
                ? given.add(BigDecimal.valueOf(now.epochMs(), 3)).add(BigDecimal.valueOf(now.knownNanos(), 9))
                : given;
        String absolute =
                seconds.setScale(9, RoundingMode.FLOOR).stripTrailingZeros().toPlainString();
        DeviceTime time = SECONDS.read("t", absolute);
        resolved.put("t", absolute);

        var reading = Mapped.Reading.of(device, "", time, Payload.json(JsonValue.object(resolved)))
                .identifiedBy(identity);
        return relative && sentAt == null ? reading.withDerivedTime(time) : reading;
    }

    /** Returns each field but the time as JSON, with its base applied. */
    private static Map<String, String> resolve(Map<String, JsonValue> fields) {
        check(fields);
        var resolved = new TreeMap<String, String>();
        fields.forEach((label, value) -> resolved.put(label, value.toString()));
        resolved.keySet().removeAll(BASE_FIELDS);
        resolved.put("n", Json.quote(text(fields, "bn") + text(fields, "n")));
        if (fields.containsKey("bu")) {
            resolved.putIfAbsent("u", Json.quote(text(fields, "bu")));
        }
        if (fields.containsKey("v")) {
            resolved.put("v", sum(fields, "v").toPlainString());
        }
        if (hasSum(fields)) {
            resolved.put("s", sum(fields, "s").toPlainString());
        }
        return resolved;
    }

    private static void check(Map<String, JsonValue> fields) {
        for (String label : fields.keySet()) {
            if (label.endsWith("_")) {
                throw new IllegalArgumentException(
                        "the field " + Text.quote(label) + " must be understood, and is unknown");
            }
        }
        long values = VALUES.stream().filter(fields::containsKey).count();
        if (number(fields, "bver").compareTo(VERSION) > 0) {
            throw new IllegalArgumentException("the pack has a version after " + VERSION);
        } else if (text(fields, "bn").isEmpty() && text(fields, "n").isEmpty()) {
            throw new IllegalArgumentException("the record has no name");
        } else if (values > 1 || (values == 0 && !hasSum(fields))) {
            throw new IllegalArgumentException("the record must have one of v, vs, vb and vd, or a sum");
        }
    }

    private static boolean hasSum(Map<String, JsonValue> fields) {
        return fields.containsKey("s") || fields.containsKey("bs");
    }

    private static String text(Map<String, JsonValue> fields, String label) {
        JsonValue value = fields.get(label);
        return value == null || value.toString().equals("\"\"") ? "" : value.text(label);
    }

    private static BigDecimal sum(Map<String, JsonValue> fields, String label) {
        return number(fields, "b" + label).add(number(fields, label)).stripTrailingZeros();
    }

    private static BigDecimal number(Map<String, JsonValue> fields, String label) {
        JsonValue value = fields.get(label);
        if (value == null) {
            return BigDecimal.ZERO;
        }
        BigDecimal number = value.isNumber() ? new BigDecimal(value.toString()) : null;
        if (number == null || Math.abs((long) number.scale()) > MAX_SCALE) {
            throw new IllegalArgumentException(label + " is not a number that a double can hold");
        }
        return number;
    }
}
