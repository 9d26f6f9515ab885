package dev.weir.support.formats.sources;

import dev.weir.domain.Internal;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.SourceFormat;
import dev.weir.support.formats.HttpText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The query and headers of an HTTP request to a source. It keeps the secrets apart from what is delivered. */
@Internal
public final class SourceRequest {
    private final HttpFormat format;
    private final Set<String> secretNames = new TreeSet<>(Set.of(UrlEncoded.ACCESS_TOKEN));
    private final String query;
    private final Map<String, List<String>> parameters;
    private final Function<String, @Nullable String> headers;

    /**
     * Reads a request's head.
     *
     * @param query as it was sent, with a character for each byte
     * @param headers gives a header's value by its name
     */
    public SourceRequest(SourceFormat format, String query, Function<String, @Nullable String> headers) {
        this.format = format instanceof HttpFormat http ? http : format::read;
        this.secretNames.addAll(this.format.secretParameters());
        this.query = query;
        this.parameters = UrlEncoded.parse(query);
        this.headers = headers;
    }

    public HttpFormat format() {
        return format;
    }

    /** Returns what the query offers as the secret. */
    public Stream<String> secrets() {
        return secretNames.stream()
                .flatMap(name ->
                        parameters.getOrDefault(name, List.of()).stream().limit(1));
    }

    /** Throws {@link IllegalArgumentException} for a bad header, or a parameter that the format would ignore. */
    public Delivery delivery(byte[] body, long nowMs) {
        var properties = new HashMap<>(
                format.readsWholeQuery()
                        ? Map.of(HttpFormat.QUERY, UrlEncoded.without(secretNames, query))
                        : declaredParameters());
        for (String name : format.headers()) {
            header(name).ifPresent(value -> properties.put(name, value));
        }
        return new Delivery(
                null,
                properties,
                Payload.sharing(header("Content-Type").orElse(""), body),
                header("Idempotency-Key").map(HttpText::idempotencyKey).orElse(""),
                header("Weir-Time")
                        .map(text -> DeviceTime.parse("Weir-Time", text, nowMs))
                        .orElse(null));
    }

    private Map<String, String> declaredParameters() {
        var known = new TreeSet<>(secretNames);
        known.addAll(format.parameters());
        known.addAll(format.unusedParameters());
        var declared = new HashMap<String, String>();
        parameters.forEach((name, values) -> {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(
                        "there is no parameter " + Text.quote(name) + "; here there are " + String.join(", ", known));
            } else if (values.size() > 1) {
                throw new IllegalArgumentException("the parameter " + Text.quote(name) + " is given twice");
            } else if (format.parameters().contains(name)) {
                declared.put(name, values.get(0));
            }
        });
        return declared;
    }

    private Optional<String> header(String name) {
        return Optional.ofNullable(headers.apply(name));
    }
}
