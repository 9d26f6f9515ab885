package dev.weir.adapters.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.weir.adapters.cli.terminal.Output;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running server's admin API, for commands. A refusal becomes an {@link IOException} in the server's own words. */
final class AdminClient {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(60);
    // Only the query is taken from a link, so the token goes nowhere but to the address that was given.
    private static final Pattern NEXT = Pattern.compile("<[^>?]*(\\?[^>]*)>; rel=\"next\"");
    // Decimals, so that no number in a payload is rounded.
    static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final HttpClient http;
    private final URI url;
    private final String authorization;

    AdminClient(ClientOptions server) throws IOException {
        http = server.http();
        url = server.url();
        // Basic, since the JDK sends only Latin-1 in a header, and would quote a token that it refused.
        authorization = "Basic " + Base64.getEncoder().encodeToString((":" + server.adminToken()).getBytes(UTF_8));
    }

    static String segment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static String joined(JsonNode array) {
        var names = new StringJoiner(",");
        array.forEach(name -> names.add(name.asText()));
        return names.toString();
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return read(send("GET", at(path), "")).body();
    }

    /** Returns nothing for a 404. */
    Optional<JsonNode> find(String path) throws IOException, InterruptedException {
        return readUnless(HttpURLConnection.HTTP_NOT_FOUND, send("GET", at(path), ""));
    }

    /** Follows a list's links to its end. */
    Output.Pages pages(String path) {
        var unread = new ArrayDeque<>(List.of(at(path)));
        return () -> {
            JsonNode items = JSON.createArrayNode();
            // A search may give an empty page that has a next.
            while (items.isEmpty() && !unread.isEmpty()) {
                HttpResponse<String> page = send("GET", unread.remove(), "");
                next(path, page).ifPresent(unread::add);
                items = read(page).body();
            }
            return items;
        };
    }

    /** Posts, and posts again wherever the answer links to, until one does not. */
    List<JsonNode> postAll(String path) throws IOException, InterruptedException {
        var answers = new ArrayList<JsonNode>();
        for (Optional<URI> target = Optional.of(at(path)); target.isPresent(); ) {
            HttpResponse<String> answer = send("POST", target.get(), "");
            answers.add(read(answer).body());
            target = next(path, answer);
        }
        return answers;
    }

    private Optional<URI> next(String path, HttpResponse<String> answer) {
        Matcher next = NEXT.matcher(answer.headers().firstValue("Link").orElse(""));
        return next.find() ? Optional.of(at(path.replaceFirst("\\?.*", "") + next.group(1))) : Optional.empty();
    }

    JsonNode post(String path, String json) throws IOException, InterruptedException {
        return read(send("POST", at(path), json)).body();
    }

    Answer put(String path, String json) throws IOException, InterruptedException {
        return read(send("PUT", at(path), json));
    }

    /** Changes what is at the path, and returns nothing if nothing is there. */
    Optional<JsonNode> change(String path, String json) throws IOException, InterruptedException {
        return readUnless(HttpURLConnection.HTTP_PRECON_FAILED, send("PUT", at(path), json, "If-Match", "*"));
    }

    JsonNode delete(String path) throws IOException, InterruptedException {
        return read(send("DELETE", at(path), "")).body();
    }

    private URI at(String path) {
        return URI.create(url + path);
    }

    private HttpResponse<String> send(String method, URI target, String body, String... moreHeaders)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(target)
                .timeout(REQUEST_TIMEOUT)
                .header("Authorization", authorization)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (moreHeaders.length > 0) {
            request.headers(moreHeaders);
        }
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (ConnectException e) {
            throw new IOException("no server answers at " + url + "; start one, or name it with --url", e);
        } catch (IOException e) {
            throw new IOException("the request to " + url + " failed: " + e.getMessage(), e);
        }
    }

    private Optional<JsonNode> readUnless(int status, HttpResponse<String> answer) throws IOException {
        return answer.statusCode() == status
                ? Optional.empty()
                : Optional.of(read(answer).body());
    }

    private Answer read(HttpResponse<String> answer) throws IOException {
        String status = url + " answered " + answer.statusCode();
        try {
            JsonNode json = JSON.readTree(answer.body());
            if (answer.statusCode() / 100 != 2) {
                String why = json.path("detail").asText(status);
                throw answer.statusCode() == HttpURLConnection.HTTP_UNAVAILABLE
                        ? new UnavailableException(why)
                        : new IOException(why);
            }
            return new Answer(json, answer.statusCode() == HttpURLConnection.HTTP_CREATED);
        } catch (JsonProcessingException e) {
            throw new IOException(status + ", and not as Weir would", e);
        }
    }

    record Answer(JsonNode body, boolean created) {}

    /** The server is there, but cannot do this now. */
    static final class UnavailableException extends IOException {
        UnavailableException(String why) {
            super(why);
        }
    }
}
