package dev.weir.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.reading.PageLimit;
import java.util.ArrayList;
import java.util.List;

/** Reads a feed as a consumer does: from where it came to, and never back. One thread uses it at a time. */
final class FeedFollower {
    private final Driver driver;
    private final FeedName feed;
    private final PageLimit limit;
    private final List<Entry> seen = new ArrayList<>();
    private long position;

    FeedFollower(Driver driver, FeedName feed, PageLimit limit) {
        this.driver = driver;
        this.feed = feed;
        this.limit = limit;
    }

    /** Reads to the end, and returns all that it has seen. */
    List<Entry> catchUp() {
        for (Page page : driver.pages(feed, position, Filter.ALL, limit)) {
            assertThat(page.entries())
                    .allMatch(entry -> entry.position() <= page.feed().lastPosition());
            seen.addAll(page.entries());
            position = page.scannedTo();
        }
        return seen;
    }

    /** Returns work that makes the write and then reads to the end. */
    Runnable after(Runnable write) {
        return () -> {
            write.run();
            catchUp();
        };
    }

    void assertMissedNothing() {
        List<Entry> all = new FeedFollower(driver, feed, PageLimit.FULL).catchUp();
        assertThat(catchUp().size()).as("the entries that a follower saw").isEqualTo(all.size());
        assertThat(seen).isEqualTo(all);
    }
}
