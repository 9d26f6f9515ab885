package dev.weir.adapters.feed;

import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Replies that hold entries: with an ETag, compressed if the client likes, and left out if it has them. */
final class Pages {
    private static final int MIN_GZIP_BYTES = 1024;
    private static final int GZIP_BUFFER_BYTES = 8 * 1024;
    // With each header that can name the caller, or a browser would show one user's page to the next.
    private static final String VARY = "Accept, Accept-Encoding, Authorization, Cookie, Origin, Weir-Authorization";

    private Pages() {}

    /**
     * Returns the reply for one page.
     *
     * @param complete whether later entries will leave the page as it is. Erasure still may not, so it is cached only
     *     briefly, and by no shared cache.
     */
    static Reply reply(Request request, String mediaType, byte[] body, boolean complete) {
        String tag = '"' + checksum(new CRC32C(), body) + checksum(new CRC32(), body) + '"';
        Reply reply;
        if (isCached(request, tag)) {
            reply = Reply.empty(HttpStatus.NOT_MODIFIED);
        } else if (body.length >= MIN_GZIP_BYTES && Accept.wantsGzip(request)) {
            reply = Reply.of(HttpStatus.OK, mediaType, gzip(body)).with(Headers.CONTENT_ENCODING, "gzip");
        } else {
            reply = Reply.of(HttpStatus.OK, mediaType, body);
        }
        return reply.with(Headers.ETAG, "W/" + tag)
                .with(Headers.CACHE_CONTROL, complete ? "private, max-age=10" : "private, no-cache")
                .with(Headers.VARY, VARY);
    }

    /** Compares weakly, as RFC 9110, section 13.1.2, asks. */
    private static boolean isCached(Request request, String quotedTag) {
        return request.headers(Headers.IF_NONE_MATCH).stream()
                .anyMatch(tags -> tags.equals("*") || tags.contains(quotedTag));
    }

    private static String checksum(Checksum sum, byte[] bytes) {
        sum.update(bytes);
        return Long.toHexString(sum.getValue());
    }

    private static byte[] gzip(byte[] body) {
        var packed = new ByteArrayOutputStream(body.length / 8);
        try (var out = new FastGzip(packed)) {
            out.write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    /** Entries repeat so much of each other that more effort gains little. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, GZIP_BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
