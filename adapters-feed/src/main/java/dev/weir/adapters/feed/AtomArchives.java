package dev.weir.adapters.feed;

import dev.weir.application.Feeds;
import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.support.web.Call;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A feed as an archived feed (RFC 5005). Archives end at multiples of {@value #BLOCK} positions, so their addresses stay
 * as the feed grows, and a reader going back comes to one that it has. An archive passes over blocks that have nothing
 * for it, and a block too large for one document is split.
 */
final class AtomArchives {
    static final String SUFFIX = ".atom";
    static final String ARCHIVE = "archive";
    static final int BLOCK = 100;

    // After this many reads that find only other devices' entries, a confined document links to where they ended.
    private static final int MAX_CONFINED_READS = 50;

    private final Feeds feeds;
    private final Executor pool;

    AtomArchives(Feeds feeds, Executor pool) {
        this.feeds = feeds;
        this.pool = pool;
    }

    void serve(Call call, FeedName name, Filter filter) {
        String archive = call.request().parameter(ARCHIVE);
        var document = new Document(call, name, filter, archive == null ? null : Cursor.parse(archive));
        call.answerOn(pool, document::reply);
    }

    private static long startOfBlock(long position) {
        return (position - 1) / BLOCK * BLOCK;
    }

    private static long endOfBlock(long position) {
        return (position + BLOCK - 1) / BLOCK * BLOCK;
    }

    /** Returns a cursor in the timeline of the entry that follows it, so that an address outlasts a restart. */
    private static Cursor before(List<Entry> newestFirst, Feed feed, long position) {
        return newestFirst.isEmpty()
                ? feed.cursorAt(position)
                : new Cursor(
                        feed.epoch(),
                        position,
                        newestFirst.get(newestFirst.size() - 1).timeline());
    }

    /** The archive that ends at a cursor, or without one the subscription document. */
    private final class Document {
        private final Call call;
        private final Request request;
        private final FeedName name;
        private final Filter filter;
        private final @Nullable Cursor end;

        Document(Call call, FeedName name, Filter filter, @Nullable Cursor end) {
            this.call = call;
            this.request = call.request();
            this.name = name;
            this.filter = filter;
            this.end = end;
        }

        Reply reply() {
            BackPage page = newest();
            Feed feed = page.feed();
            long cut = cut(page);
            List<Entry> entries = page.entries().stream()
                    .filter(entry -> entry.position() > cut)
                    .toList();

            Map<String, String> links = new LinkedHashMap<>();
            String current = request.link(name + SUFFIX, ARCHIVE, null);
            links.put("self", end == null ? current : archiveAt(end));
            if (!page.reachesStart() || entries.size() < page.entries().size()) {
                links.put("prev-archive", archiveAt(before(entries, feed, cut)));
            }
            if (end != null) {
                links.put("current", current);
                following(end).ifPresent(next -> {
                    List<Entry> beyond = feeds.browse(name, next, filter, 1).entries();
                    links.put("next-archive", archiveAt(before(beyond, feed, next)));
                });
            }
            byte[] xml = AtomXml.document(feed, filter, entries, links, end != null);
            return Pages.reply(request, AtomXml.MEDIA_TYPE + "; charset=utf-8", xml, end != null);
        }

        private BackPage newest() {
            int limit = end == null ? 2 * BLOCK : BLOCK;
            BackPage page = feeds.browseBack(name, end == null ? Long.MAX_VALUE : end.position(), filter, limit);
            if (end != null) {
                feeds.check(page.feed(), end);
            }
            for (int reads = 1; page.entries().isEmpty() && !page.reachesStart() && mayGoOn(reads); reads++) {
                page = feeds.browseBack(name, page.scannedDownTo(), filter, limit);
            }
            return page;
        }

        /** Returns the position above which entries are this document's. */
        private long cut(BackPage page) {
            if (page.entries().isEmpty() || (end == null && page.reachesStart())) {
                return page.scannedDownTo();
            }
            long newestBlock = startOfBlock(page.entries().get(0).position());
            long wholeBlocks = end == null ? Math.min(newestBlock, endOfBlock(page.scannedDownTo())) : newestBlock;
            return Math.max(wholeBlocks, page.scannedDownTo());
        }

        /** Returns where the next archive ends, once its block is complete. */
        private OptionalLong following(Cursor after) {
            Page page = feeds.browse(name, after.position(), filter, BLOCK);
            for (int reads = 1; page.entries().isEmpty() && !page.reachesEnd() && mayGoOn(reads); reads++) {
                page = feeds.browse(name, page.scannedTo(), filter, BLOCK);
            }
            if (page.entries().isEmpty()) {
                return page.reachesEnd() ? OptionalLong.empty() : OptionalLong.of(page.scannedTo());
            }
            long blockEnd = endOfBlock(page.entries().get(0).position());
            return blockEnd > page.feed().lastPosition()
                    ? OptionalLong.empty()
                    : OptionalLong.of(Math.min(blockEnd, page.scannedTo()));
        }

        private boolean mayGoOn(int reads) {
            return !call.hasEnded() && (!filter.isConfined() || reads < MAX_CONFINED_READS);
        }

        private String archiveAt(Cursor cursor) {
            return request.link(name + SUFFIX, ARCHIVE, cursor.text());
        }
    }
}
