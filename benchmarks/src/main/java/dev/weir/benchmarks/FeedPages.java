package dev.weir.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.util.Objects;
import java.util.function.Consumer;

/** A reader that follows a feed's next links over one connection, and parses each entry. */
final class FeedPages {
    static final JsonFactory JSON = new JsonFactory();

    private final Node node;
    private URI next;

    FeedPages(Node node, String firstPage) {
        this.node = node;
        this.next = node.url().resolve(firstPage);
    }

    URI next() {
        return next;
    }

    /** Reads one page, and returns the number of its entries. */
    int read() throws IOException {
        return read(JsonParser::skipChildren);
    }

    int read(EntryReader entry) throws IOException {
        URLConnection request = node.request(next);
        int entries = 0;
        try (InputStream body = request.getInputStream();
                JsonParser json = JSON.createParser(body)) {
            for (json.nextToken(); json.nextToken() == JsonToken.START_OBJECT; entries++) {
                entry.read(json);
            }
        }
        String link = Objects.requireNonNull(request.getHeaderField("Link"));
        next = next.resolve(link.substring(1, link.indexOf('>')));
        return entries;
    }

    /** Returns a reader that passes on the message id of each entry with this subject. */
    static EntryReader messageIdsOf(String subject, Consumer<String> action) {
        return json -> {
            boolean wanted = false;
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                wanted |= field.equals("subject") && json.getText().equals(subject);
                if (wanted && field.equals("messageid")) {
                    action.accept(json.getText());
                }
                json.skipChildren();
            }
        };
    }

    /** Starts at an entry's opening brace, and stops at its closing one. */
    interface EntryReader {
        void read(JsonParser json) throws IOException;
    }
}
