package dev.weir.application.receive;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Text;
import dev.weir.domain.source.Source;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The sources that this node has now. Any thread may read it while another replaces them. */
public final class SourceList {
    private volatile SortedMap<String, Source> byName = new TreeMap<>();

    void replaceAll(List<Source> all) {
        var replacement = new TreeMap<String, Source>();
        for (Source source : all) {
            if (replacement.put(source.name(), source) != null) {
                throw new IllegalArgumentException("two sources have the name " + Text.quote(source.name()));
            }
        }
        byName = replacement;
    }

    Collection<Source> all() {
        return byName.values();
    }

    @Nullable
    Source find(@Nullable String name) {
        return name == null ? null : byName.get(name);
    }

    /** Returns the name of the source that alone may bring in a device with this id, if any. */
    @Nullable
    String claimantOf(DeviceId id) {
        return all().stream()
                .filter(source -> source.claims(id))
                .map(Source::name)
                .findFirst()
                .orElse(null);
    }
}
