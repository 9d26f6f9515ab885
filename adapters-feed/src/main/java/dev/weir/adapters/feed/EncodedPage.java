package dev.weir.adapters.feed;

import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.PendingPage;
import dev.weir.domain.feed.SharedPage;
import dev.weir.support.formats.EntryJson;
import dev.weir.support.web.Call;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * As much of a page as there is memory for, with the JSON of each entry.
 *
 * @param entries shared with other clients, so never to be changed
 */
record EncodedPage(Page page, List<byte[]> entries) {
    private static final SharedPage.Encoding JSON = EntryJson::encode;

    /** At least what any form adds to an entry. An event stream adds most: a cursor, and three field names. */
    private static final int FRAMING_BYTES = 128;

    // With more to do than this, an I/O thread would keep its other connections waiting.
    private static final int MAX_INLINE_ENTRIES = 16;
    private static final int MAX_INLINE_BYTES = 16 * 1024;

    /** Renders the page once it has come, on a thread that suits its size and never on one of the core's. */
    static <T> CompletableFuture<T> deliver(
            PendingPage pending, Call call, Executor pool, Function<EncodedPage, T> render) {
        return pending.page().thenCompose(shared -> {
            // A page that the pool has just read must not queue again, since its memory is not yet counted.
            Executor thread =
                    shared.isPrivate() ? Runnable::run : isSmall(shared.page().entries()) ? call.ioThread() : pool;
            return CompletableFuture.supplyAsync(() -> render.apply(of(shared, call)), thread);
        });
    }

    private static boolean isSmall(List<Entry> entries) {
        return entries.size() <= MAX_INLINE_ENTRIES
                && entries.stream().mapToInt(entry -> entry.content().size()).sum() <= MAX_INLINE_BYTES;
    }

    private static EncodedPage of(SharedPage shared, Call call) {
        Page page = shared.page();
        List<byte[]> all = shared.encoded(JSON);
        if (call.tryReserve(EntryJson.size(all) + (long) all.size() * FRAMING_BYTES)) {
            return new EncodedPage(page, all);
        }
        int count = 1;
        int bytes = all.get(0).length + FRAMING_BYTES;
        while (count < all.size() && bytes + all.get(count).length + FRAMING_BYTES <= Call.SMALL_BYTES) {
            bytes += all.get(count++).length + FRAMING_BYTES;
        }
        call.reserve(bytes);
        List<Entry> kept = page.entries().subList(0, count);
        return new EncodedPage(new Page(page.feed(), kept, kept.get(count - 1).position()), all.subList(0, count));
    }

    Cursor next() {
        return page.next();
    }

    Cursor cursorOf(int index) {
        return page.feed().cursorOf(page.entries().get(index));
    }
}
