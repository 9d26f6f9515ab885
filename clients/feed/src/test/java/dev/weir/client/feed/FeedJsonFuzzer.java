package dev.weir.client.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.List;

/** Any text is a page or is refused, and an entry that is cut from a page reads the same by itself. */
public final class FeedJsonFuzzer {
    private FeedJsonFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        String text = new String(input, UTF_8);
        FeedJson.detail(text);
        check(text);
        check("[" + FeedJsonTest.HEAD + ",\"data\":" + text + "}]");
    }

    private static void check(String page) throws IOException {
        List<FeedEntry> entries;
        try {
            entries = FeedJson.entries(page);
        } catch (JsonProcessingException refused) {
            return;
        }
        for (FeedEntry entry : entries) {
            assertThat(FeedJson.entries("[" + entry.json() + "]"))
                    .map(FeedEntry::json)
                    .containsExactly(entry.json());
        }
    }
}
