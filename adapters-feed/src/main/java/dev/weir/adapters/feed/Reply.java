package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.JsonNode;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.ETag;
import io.undertow.util.ETagUtils;
import io.undertow.util.HeaderMap;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.StatusCodes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** A whole answer, made on any thread. Nothing may store it, unless it says otherwise. */
final class Reply {
    private static final int MIN_GZIP_BYTES = 1024;
    private static final HttpString LINK = new HttpString("Link");

    private final int status;
    private final byte[] body;
    private final HeaderMap headers = new HeaderMap();

    private Reply(int status, byte[] body) {
        this.status = status;
        this.body = body;
        headers.put(Headers.CACHE_CONTROL, "no-store");
    }

    static Reply empty(int status) {
        return new Reply(status, new byte[0]);
    }

    static Reply of(int status, String mediaType, byte[] body) {
        return new Reply(status, body)
                .with(Headers.CONTENT_TYPE, mediaType)
                .with(Headers.X_CONTENT_TYPE_OPTIONS, "nosniff");
    }

    static Reply json(int status, JsonNode json) {
        return of(status, "application/json", Json.bytes(json));
    }

    /**
     * Returns entries with an ETag: compressed if the client likes, or left out if it has them.
     *
     * @param settled whether later entries will leave the page as it is. Erasure still may not, so it is kept only
     *     briefly, and by no shared cache.
     */
    static Reply page(Request request, String mediaType, byte[] body, boolean settled) {
        var tag = new ETag(true, checksum(new CRC32C(), body) + checksum(new CRC32(), body));
        Reply reply;
        if (!ETagUtils.handleIfNoneMatch(request.exchange(), tag, true)) {
            reply = empty(StatusCodes.NOT_MODIFIED);
        } else if (body.length >= MIN_GZIP_BYTES && Accept.wantsGzip(request.exchange())) {
            reply = of(StatusCodes.OK, mediaType, gzip(body)).with(Headers.CONTENT_ENCODING, "gzip");
        } else {
            reply = of(StatusCodes.OK, mediaType, body);
        }
        return reply.with(Headers.ETAG, tag.toString())
                .with(Headers.CACHE_CONTROL, settled ? "private, max-age=10" : "private, no-cache")
                .with(Headers.VARY, "Accept, Accept-Encoding, Authorization, Origin");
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

    Reply with(HttpString name, String value) {
        headers.put(name, value);
        return this;
    }

    Reply and(HttpString name, String value) {
        headers.add(name, value);
        return this;
    }

    Reply followedBy(String reference) {
        return with(LINK, "<" + reference + ">; rel=\"next\"");
    }

    int size() {
        return body.length;
    }

    /** Sets the status and headers, and returns the body. */
    ByteBuffer describeIn(HttpServerExchange exchange) {
        exchange.setStatusCode(status).getResponseHeaders().putAll(headers);
        return ByteBuffer.wrap(body);
    }

    /** Entries repeat so much of each other that more effort gains little. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, Budget.ALLOWANCE_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
