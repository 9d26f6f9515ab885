package dev.weir.adapters.cli.files;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.Via;
import dev.weir.domain.internal.Text;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads a spreadsheet of devices: all of it, or none. */
public final class FleetFile {
    public static final Names ID = Names.of("id", "device", "device_id", "imei");

    static final int MAX_DEVICES = 1_000_000;

    private static final Pattern FOOTER = Pattern.compile("(?i)((grand |sub)?totals?|sum):?|```");
    private static final Set<String> BUILT_IN_PROTOCOLS = Set.of("native", "teltonika", Via.HTTP, Via.BUS, Via.ANY);
    private static final Names NAME = Names.of("name");
    private static final Names SECRET = Names.of("secret");
    private static final Names VIA = Names.of("via");
    private static final Names ENABLED = Names.of("enabled");
    private static final Names MIN_INTERVAL = Names.of("minIntervalMs");

    private final Map<DeviceId, Member> members = new LinkedHashMap<>();
    private final Map<String, Names> attributes = new LinkedHashMap<>();

    private FleetFile(List<String> attributeColumns) {
        attributeColumns.forEach(column -> attributes.put(column.strip(), Names.of(column)));
    }

    /**
     * Returns the devices in the file's order.
     *
     * @throws IOException if any line has a fault, once each of those has gone to {@code faults}
     */
    public static List<Member> read(Rows rows, List<String> attributeColumns, Consumer<String> faults)
            throws IOException {
        var fleet = new FleetFile(attributeColumns);
        rows.requireColumns(attributeColumns);
        fleet.checkColumns(rows);
        long faulty = 0;
        for (boolean more = true; more; ) {
            try {
                more = fleet.addNext(rows);
            } catch (IllegalArgumentException e) {
                faults.accept(rows.where() + e.getMessage());
                faulty++;
            }
        }
        if (faulty > 0) {
            throw new IOException("nothing was changed, because of " + Words.count(faulty, "faulty line"));
        }
        return List.copyOf(fleet.members.values());
    }

    /** A column becomes an attribute only on request: attributes are published, and it might be a misspelled secret. */
    private void checkColumns(Rows rows) throws IOException {
        Row header = Objects.requireNonNull(rows.header());
        List.of(ID, NAME, SECRET, VIA, ENABLED, MIN_INTERVAL).forEach(header::take);
        attributes.values().forEach(header::take);
        if (!header.rest().isEmpty()) {
            String unknown =
                    String.join(",", header.rest().stream().map(Cell::column).toList());
            throw new IOException(
                    rows.where() + "a device has an id, name, secret, via, enabled and minIntervalMs; give "
                            + Text.quote(unknown) + " to --attribute-columns or --ignore-columns");
        }
    }

    private boolean addNext(Rows rows) throws IOException {
        Row row = rows.next();
        if (row == null) {
            return false;
        }
        if (members.size() == MAX_DEVICES) {
            throw new IOException(rows.where() + "the limit is " + MAX_DEVICES + " devices to a file");
        }
        DeviceId id = row.take(ID)
                .map(cell -> DeviceId.of(Ids.exact(cell)))
                .orElseThrow(() -> new IllegalArgumentException("there is no device id under " + ID));
        if (FOOTER.matcher(id.value()).matches()) {
            throw new IllegalArgumentException(
                    id + " looks like the end of a table; delete the line, or add that device alone");
        }
        ObjectNode fields = fields(Device.plain(id, 0), row);
        var member = new Member(id, fields.toString(), fields.has("secret"), rows.line());
        Member earlier = members.putIfAbsent(id, member);
        if (earlier != null && !earlier.json.equals(member.json)) {
            throw new IllegalArgumentException(
                    "device " + id + " is also on line " + earlier.line + ", with other values");
        }
        return true;
    }

    /** Each value is validated on a trial device first, so that the server will refuse none. */
    private ObjectNode fields(Device trial, Row row) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        row.take(NAME)
                .ifPresent(
                        cell -> fields.put("name", trial.withName(cell.text()).name()));
        row.take(SECRET).ifPresent(cell -> {
            trial.withSecret(cell.text());
            fields.put("secret", cell.text());
        });
        row.take(VIA).ifPresent(cell -> fields.put("via", via(cell)));
        row.take(ENABLED).ifPresent(cell -> fields.put("enabled", parseBoolean(cell)));
        row.take(MIN_INTERVAL)
                .ifPresent(cell -> fields.put(
                        "minIntervalMs",
                        trial.withMinIntervalMs(parseMillis(cell)).minIntervalMs()));
        attributes.forEach((name, column) -> row.take(column)
                .ifPresent(cell -> fields.withObjectProperty("attributes").put(name, cell.text())));
        trial.withAttributesJson(fields.path("attributes").toString());
        return fields;
    }

    /** A spreadsheet may capitalise a word, and the device would then be refused on every protocol. */
    private static String via(Cell cell) {
        String name = cell.text().strip();
        String lower = name.toLowerCase(Locale.ROOT);
        return BUILT_IN_PROTOCOLS.contains(lower) ? lower : Via.checked(name);
    }

    private static boolean parseBoolean(Cell cell) {
        return switch (cell.text().strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "1" -> true;
            case "false", "no", "n", "0" -> false;
            default -> throw cell.isNot("write true or false");
        };
    }

    private static long parseMillis(Cell cell) {
        // Three zeros after a point may be a thousand.
        String digits = cell.text().strip().replaceFirst("[.,]00?$", "");
        if (!digits.matches("\\d{1,18}|\\d{1,3}(,\\d{3}){1,5}")) {
            throw cell.isNot("write whole milliseconds, such as 60000");
        }
        return Long.parseLong(digits.replace(",", ""));
    }

    /** A device, with the body that registers it. An empty cell is left out, so it changes nothing. */
    public record Member(DeviceId id, String json, boolean hasSecret, long line) {}
}
