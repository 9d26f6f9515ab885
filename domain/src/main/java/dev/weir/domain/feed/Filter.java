package dev.weir.domain.feed;

import org.jspecify.annotations.Nullable;

/** Which entries a reader wants. A null matches all; anything else must match exactly. */
public record Filter(@Nullable String subject, @Nullable String type) {

    public static final Filter ALL = new Filter(null, null);

    public boolean matches(Content content) {
        return (subject == null || subject.equals(content.subject())) && (type == null || type.equals(content.type()));
    }
}
