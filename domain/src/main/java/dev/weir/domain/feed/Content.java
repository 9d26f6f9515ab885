package dev.weir.domain.feed;

import dev.weir.domain.message.Message;
import org.jspecify.annotations.Nullable;

/** What a feed entry says. */
public sealed interface Content {

    /** Returns the CloudEvents type. */
    String type();

    /** Returns what the entry is about, if anything. */
    @Nullable
    String subject();

    /** Returns the size of its payload, which is what pages are limited by. */
    int size();

    /** A device's reading. */
    record OfReading(Message message, long receivedAtMs) implements Content {

        public static final String TYPE = "weir.reading";

        @Override
        public String type() {
            return TYPE;
        }

        @Override
        public String subject() {
            return message.device().value();
        }

        @Override
        public int size() {
            return message.payload().size();
        }
    }
}
