package dev.weir.domain.message;

import dev.weir.domain.text.Text;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Extension attributes of a feed entry, in the order of their names.
 *
 * @param values at most {@value #MAX_COUNT}, and {@value #MAX_BYTES} bytes in all. A name is lower-case letters and
 *     digits, and none that Weir writes itself.
 */
public record Attributes(Map<String, String> values) {

    public static final int MAX_COUNT = 64;
    public static final int MAX_BYTES = 8 * 1024;

    private static final Pattern NAME = Pattern.compile("[a-z0-9]{1,64}");
    private static final Set<String> RESERVED = Set.of(
            "specversion",
            "id",
            "source",
            "type",
            "subject",
            "time",
            "method",
            "data",
            "datacontenttype",
            "devicetime",
            "devicetimems",
            "receivedtime",
            "messageid");

    public static final Attributes NONE = new Attributes(Map.of());

    public Attributes {
        if (values.size() > MAX_COUNT) {
            throw new IllegalArgumentException("there are " + values.size() + " attributes; the limit is " + MAX_COUNT);
        }
        var all = new StringBuilder();
        values.forEach((name, value) -> {
            if (!NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "the attribute name " + Text.quote(name) + " is not 1 to 64 lower-case letters and digits");
            }
            if (isReserved(name)) {
                throw new IllegalArgumentException("the attribute name " + Text.quote(name) + " is reserved");
            }
            all.append(name).append(value);
        });
        Text.checkedLength("the set of attributes", all.toString(), MAX_BYTES);
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** Tells whether Weir writes an attribute of this name itself. By custom, a sender's own is kept as "origin…". */
    public static boolean isReserved(String name) {
        return RESERVED.contains(name);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }
}
