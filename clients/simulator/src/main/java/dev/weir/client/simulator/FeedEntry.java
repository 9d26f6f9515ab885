package dev.weir.client.simulator;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;

/** The parts of a feed entry that an audit looks at. What the entry lacks is empty. */
final class FeedEntry {
    private static final byte[] NO_DATA = {};

    String subject = "";
    String messageId = "";
    String deviceTime = "";
    String mediaType = "";
    /** The JSON text of {@code data}, exactly as on the page. */
    byte[] data = NO_DATA;

    /** Passes on each entry of a page, and returns how many there were. */
    static int readPage(byte[] page, Consumer<FeedEntry> consumer) throws IOException {
        try (JsonParser json = AdminApi.JSON.createParser(page)) {
            int entries = 0;
            if (json.nextToken() == JsonToken.START_ARRAY) {
                for (; json.nextToken() == JsonToken.START_OBJECT; entries++) {
                    consumer.accept(read(json, page));
                }
            }
            if (json.currentToken() != JsonToken.END_ARRAY) {
                throw new IOException("a page of the feed is not an array of entries");
            }
            return entries;
        }
    }

    private static FeedEntry read(JsonParser json, byte[] page) throws IOException {
        FeedEntry entry = new FeedEntry();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "subject" -> entry.subject = json.getText();
                case "messageid" -> entry.messageId = json.getText();
                case "devicetime" -> entry.deviceTime = json.getValueAsString("");
                case "datacontenttype" -> entry.mediaType = json.getText();
                case "data" -> entry.data = json.isExpectedStartObjectToken() ? rawObject(json, page) : NO_DATA;
                default -> {}
            }
            json.skipChildren();
        }
        return entry;
    }

    private static byte[] rawObject(JsonParser json, byte[] page) throws IOException {
        int start = (int) json.currentTokenLocation().getByteOffset();
        json.skipChildren();
        return Arrays.copyOfRange(page, start, (int) json.currentLocation().getByteOffset());
    }
}
