package dev.weir.adapters.spring;

import dev.weir.application.Feeds;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationUnit;

/**
 * The properties under {@code weir.feeds.NAME}.
 *
 * @param kind Whether it keeps each event, which is the default, or the last of each subject.
 * @param retention How long an event feed keeps an entry. A plain number counts days.
 * @param readRole The role of the application's users who may read it over HTTP.
 * @param appendRole The role of those who may append to it over HTTP.
 */
record FeedProperties(
        @Nullable FeedKind kind,
        @DurationUnit(ChronoUnit.DAYS) @Nullable Duration retention,
        @Nullable String readRole,
        @Nullable String appendRole) {

    void create(Feeds feeds, FeedName name) {
        if (kind != null) {
            feeds.create(name, kind);
        }
        if (retention != null) {
            feeds.create(name, retention);
        } else if (kind == null && feeds.list().stream().map(Feed::name).noneMatch(name::equals)) {
            feeds.create(name, FeedKind.EVENT);
        }
    }
}
