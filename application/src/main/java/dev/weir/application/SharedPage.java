package dev.weir.application;

import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.Page;
import java.util.ArrayList;
import java.util.List;

/** A page whose entries other readers may be getting too, and which therefore need to be encoded only once. */
public final class SharedPage {
    private final Page page;
    private final List<SharedEntry> shared;

    /** {@code shared} is empty for a page that was read for one reader alone. */
    SharedPage(Page page, List<SharedEntry> shared) {
        this.page = page;
        this.shared = shared;
    }

    public Page page() {
        return page;
    }

    /** Tells whether its entries were read for this reader alone, and so take memory of their own. */
    public boolean isPrivate() {
        return shared.isEmpty() && !page.entries().isEmpty();
    }

    /** Returns the bytes of each entry, which no one may change. Pass the same encoding each time. */
    public List<byte[]> encoded(Encoding encoding) {
        if (shared.isEmpty()) {
            return page.entries().isEmpty() ? List.of() : encoding.encode(page.feed(), page.entries());
        }
        var all = new ArrayList<byte[]>(shared.size());
        for (SharedEntry entry : shared) {
            byte[] bytes = entry.encodedBy(encoding);
            if (bytes == null) {
                break;
            }
            all.add(bytes);
        }
        if (all.size() < shared.size()) {
            for (byte[] bytes : encoding.encode(page.feed(), page.entries().subList(all.size(), shared.size()))) {
                shared.get(all.size()).keep(encoding, bytes);
                all.add(bytes);
            }
        }
        return all;
    }

    /** Turns entries into bytes. */
    @FunctionalInterface
    public interface Encoding {
        /** Returns an array for each entry, which depends only on the entry and on the feed's name and epoch. */
        List<byte[]> encode(Feed feed, List<Entry> entries);
    }
}
