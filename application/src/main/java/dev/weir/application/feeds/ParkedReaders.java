package dev.weir.application.feeds;

import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Filter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The readers that wait at a {@link Tail}, by their filters. An entry's filters are looked up instead of tested one by
 * one, so it costs nothing for the readers that it does not concern. The tail's lock guards it.
 */
final class ParkedReaders {
    private final Map<Filter, Set<PageRead>> byFilter = new HashMap<>();
    // The confined filters, under each text that a subject which they match may start with.
    private final Map<String, Set<Filter>> byPrefix = new HashMap<>();

    void add(PageRead reader) {
        Filter filter = reader.query().filter();
        if (!byFilter.containsKey(filter)) {
            prefixesOf(filter).forEach(prefix -> put(byPrefix, prefix, filter));
        }
        put(byFilter, filter, reader);
    }

    void remove(PageRead reader) {
        Filter filter = reader.query().filter();
        take(byFilter, filter, reader);
        if (!byFilter.containsKey(filter)) {
            prefixesOf(filter).forEach(prefix -> take(byPrefix, prefix, filter));
        }
    }

    Set<PageRead> with(Filter filter) {
        return byFilter.getOrDefault(filter, Set.of());
    }

    /** Returns the filters that have readers, and match at least one of the entries. */
    Set<Filter> filtersMatching(List<Entry> entries) {
        var matched = new HashSet<Filter>();
        for (Entry entry : entries) {
            unconfinedMatching(entry.content()).filter(byFilter::containsKey).forEach(matched::add);
            if (!byPrefix.isEmpty()) {
                confinedMatching(entry.content()).forEach(matched::add);
            }
        }
        return matched;
    }

    private static Stream<Filter> unconfinedMatching(Content content) {
        String subject = content.subject();
        String type = content.type();
        return Stream.of(Filter.ALL, new Filter(null, type), new Filter(subject, null), new Filter(subject, type));
    }

    private Stream<Filter> confinedMatching(Content content) {
        String subject = Objects.requireNonNullElse(content.subject(), "");
        return IntStream.rangeClosed(1, subject.length())
                .mapToObj(length -> byPrefix.getOrDefault(subject.substring(0, length), Set.of()))
                .flatMap(Set::stream)
                .filter(filter -> filter.matches(content));
    }

    private static List<String> prefixesOf(Filter filter) {
        String subject = filter.subject();
        return subject != null && filter.isConfined()
                ? List.of(subject)
                : filter.devices().values();
    }

    boolean isEmpty() {
        return byFilter.isEmpty();
    }

    int size() {
        return byFilter.values().stream().mapToInt(Set::size).sum();
    }

    List<PageRead> removeAll() {
        List<PageRead> readers = byFilter.values().stream().flatMap(Set::stream).toList();
        byFilter.clear();
        byPrefix.clear();
        return readers;
    }

    private static <K, V> void put(Map<K, Set<V>> index, K key, V value) {
        index.computeIfAbsent(key, absent -> new LinkedHashSet<>()).add(value);
    }

    private static <K, V> void take(Map<K, Set<V>> index, K key, V value) {
        index.computeIfPresent(key, (same, values) -> {
            values.remove(value);
            return values.isEmpty() ? null : values;
        });
    }
}
