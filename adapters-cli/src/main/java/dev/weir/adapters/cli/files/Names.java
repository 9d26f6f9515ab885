package dev.weir.adapters.cli.files;

import dev.weir.domain.internal.Text;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names of columns, matched whatever their case, spaces, hyphens and underscores. */
public final class Names {
    private static final Pattern FILLER = Pattern.compile("[\\s\\p{Z}\\p{Cf}_-]+");

    private final List<String> written;
    private final List<String> keys;

    private Names(List<String> written) {
        this.written = written;
        this.keys = written.stream().map(Names::key).toList();
    }

    public static Names of(List<String> names) {
        return new Names(List.copyOf(names));
    }

    public static Names of(String... names) {
        return of(List.of(names));
    }

    static String key(String name) {
        return FILLER.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** Returns a key for "T" beside "t". No other key has a space, so no name finds this column. */
    static String exactKey(String name) {
        return " " + name;
    }

    Names or(Names others) {
        return of(Stream.concat(written.stream(), others.written.stream()).toList());
    }

    boolean has(String column) {
        return !keys.isEmpty() && keys.contains(key(column));
    }

    List<String> keys() {
        return keys;
    }

    @Override
    public String toString() {
        return String.join(" or ", written.stream().map(Text::quote).toList());
    }
}
