package dev.weir.domain.message;

import dev.weir.domain.internal.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Extension attributes of a feed entry, in the order of their names. They are held as one string, since a map of short
 * ones takes twenty times their size.
 */
public final class Attributes {

    public static final int MAX_COUNT = 64;
    public static final int MAX_BYTES = 8 * 1024;

    private static final String WHAT = "the set of attributes";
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

    // For each attribute: the length of its name as one char, the name, the length of its value, the value.
    private final String packed;
    private final int count;
    private final int bytes;

    /**
     * Takes at most {@value #MAX_COUNT} values, and {@value #MAX_BYTES} bytes in all. A name is lower-case letters and
     * digits, and none that Weir writes itself.
     */
    public Attributes(Map<String, String> values) {
        if (values.size() > MAX_COUNT) {
            throw new IllegalArgumentException("there are " + values.size() + " attributes; the limit is " + MAX_COUNT);
        }
        var packing = new StringBuilder();
        int total = 0;
        // One, the topic, comes with each MQTT reading, and needs no sorting.
        for (Map.Entry<String, String> entry : (values.size() < 2 ? values : new TreeMap<>(values)).entrySet()) {
            String name = checkedName(entry.getKey());
            String value = entry.getValue();
            total += name.length() + Text.checkedLength(WHAT, value, Integer.MAX_VALUE);
            packing.append((char) name.length())
                    .append(name)
                    .append((char) value.length())
                    .append(value);
        }
        if (total > MAX_BYTES) {
            throw new IllegalArgumentException(WHAT + " has " + total + " bytes; the limit is " + MAX_BYTES);
        }
        packed = packing.toString();
        count = values.size();
        bytes = total;
    }

    private static String checkedName(String name) {
        if (!isName(name)) {
            throw new IllegalArgumentException(
                    "the attribute name " + Text.quote(name) + " is not 1 to 64 lower-case letters and digits");
        }
        if (isReserved(name)) {
            throw new IllegalArgumentException("the attribute name " + Text.quote(name) + " is reserved");
        }
        return name;
    }

    private static boolean isName(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if ((c < 'a' || c > 'z') && (c < '0' || c > '9')) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() <= 64;
    }

    /** Tells whether Weir writes an attribute of this name itself. By convention, a sender's own is kept as "origin…". */
    public static boolean isReserved(String name) {
        return RESERVED.contains(name);
    }

    /** Returns the attributes as a new map, which cannot be changed. */
    public Map<String, String> values() {
        if (isEmpty()) {
            return Map.of();
        }
        var values = new LinkedHashMap<String, String>();
        forEach(values::put);
        return Collections.unmodifiableMap(values);
    }

    /** Passes on each name and value, in the order of the names. */
    public void forEach(BiConsumer<String, String> action) {
        for (int at = 0; at < packed.length(); ) {
            String name = textAt(at);
            at += 1 + name.length();
            String value = textAt(at);
            at += 1 + value.length();
            action.accept(name, value);
        }
    }

    private String textAt(int at) {
        return packed.substring(at + 1, at + 1 + packed.charAt(at));
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public int count() {
        return count;
    }

    /** Returns how many characters the names and values have. */
    public int size() {
        return packed.length() - 2 * count;
    }

    /** Returns how many bytes the names and values have in UTF-8. */
    public int utf8Bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attributes that && packed.equals(that.packed);
    }

    @Override
    public int hashCode() {
        return packed.hashCode();
    }

    @Override
    public String toString() {
        return "Attributes" + values();
    }
}
