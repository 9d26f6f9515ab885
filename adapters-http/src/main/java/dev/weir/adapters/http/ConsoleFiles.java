package dev.weir.adapters.http;

import dev.weir.domain.internal.Text;
import dev.weir.support.web.Call;
import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that the jar serves. The console's hold no data, so they need no token. */
final class ConsoleFiles {
    private static final Pattern ASSET = Pattern.compile("[a-z-]{1,40}\\.(js|css|svg)");
    private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> FROM_WEBJARS =
            Map.of("console/uplot.js", UPLOT + "uPlot.esm.js", "console/uplot.css", UPLOT + "uPlot.min.css");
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

    private final Map<String, byte[]> contents = new ConcurrentHashMap<>();

    void page(Call call) {
        String path = call.request().path();
        // Mounted under a prefix, the page's relative links need the slash.
        String folder = "./" + path.substring(path.lastIndexOf('/') + 1) + "/";
        call.send(
                path.endsWith("/")
                        ? file("console/index.html")
                        : Reply.empty(HttpStatus.FOUND).with(Headers.LOCATION, folder));
    }

    void asset(Call call) {
        String name = call.request().segments().get(1);
        if (!ASSET.matcher(name).matches()) {
            throw absent("console/" + name);
        }
        call.send(file("console/" + name));
    }

    Reply file(String path) {
        byte[] content = contents.computeIfAbsent(path, ConsoleFiles::read);
        String mediaType = MEDIA_TYPES.get(path.substring(path.lastIndexOf('.') + 1));
        if (content == null || mediaType == null) {
            throw absent(path);
        }
        return Reply.of(HttpStatus.OK, mediaType, content)
                .with(Headers.CONTENT_SECURITY_POLICY, POLICY)
                .with(Headers.REFERRER_POLICY, "no-referrer");
    }

    private static byte @Nullable [] read(String path) {
        String webJar = FROM_WEBJARS.get(path);
        // On the module path, a class finds only its own module's resources.
        try (InputStream in = webJar == null
                ? ConsoleFiles.class.getResourceAsStream(path)
                : ConsoleFiles.class.getClassLoader().getResourceAsStream(webJar)) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem absent(String path) {
        return Problem.notFound("there is nothing at " + Text.quote("/" + path));
    }
}
