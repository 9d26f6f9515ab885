package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.text.Text;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that the jar serves. The console's hold no data, so they need no token. */
final class ConsoleFiles {
    private static final Pattern ASSET = Pattern.compile("[a-z-]{1,40}\\.(js|css|svg)");
    private static final Map<String, String> MEDIA_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "yaml", "application/yaml");
    // With trusted types and no policy, the browser refuses to parse any string as markup.
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private final Map<String, String> texts = new ConcurrentHashMap<>();

    CompletableFuture<Reply> page(Request request) {
        String path = request.exchange().getRequestURI();
        if (!path.endsWith("/")) {
            // Mounted under a prefix, the page's relative links need the slash.
            String folder = "./" + path.substring(path.lastIndexOf('/') + 1) + "/";
            return CompletableFuture.completedFuture(
                    Reply.empty(StatusCodes.FOUND).with(Headers.LOCATION, folder));
        }
        return CompletableFuture.completedFuture(file("console/index.html"));
    }

    CompletableFuture<Reply> asset(Request request) {
        String name = request.segments().get(1);
        if (!ASSET.matcher(name).matches()) {
            throw absent("console/" + name);
        }
        return CompletableFuture.completedFuture(file("console/" + name));
    }

    Reply file(String path) {
        String text = texts.computeIfAbsent(path, ConsoleFiles::read);
        String mediaType = MEDIA_TYPES.get(path.substring(path.lastIndexOf('.') + 1));
        if (text == null || mediaType == null) {
            throw absent(path);
        }
        return Reply.text(StatusCodes.OK, mediaType, text)
                .with(Headers.CONTENT_SECURITY_POLICY, POLICY)
                .with(Headers.REFERRER_POLICY, "no-referrer");
    }

    private static @Nullable String read(String path) {
        try (InputStream in = ConsoleFiles.class.getResourceAsStream(path)) {
            return in == null ? null : new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem absent(String path) {
        return new Problem(StatusCodes.NOT_FOUND, "there is nothing at " + Text.quote("/" + path));
    }
}
