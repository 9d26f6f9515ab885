package dev.weir.domain.feed;

import dev.weir.domain.text.Text;
import java.util.regex.Pattern;

/**
 * A feed's name.
 *
 * @param value 1 to 64 lower-case letters, digits, hyphens and underscores, starting with a letter or digit
 */
public record FeedName(String value) {

    private static final Pattern FORM = Pattern.compile("[a-z0-9][a-z0-9_-]{0,63}");

    /** Each stored reading, in the order of storing. */
    public static final FeedName READINGS = new FeedName("readings");

    public FeedName {
        if (!FORM.matcher(value).matches()) {
            throw new IllegalArgumentException(Text.quote(value)
                    + " is not a feed name: use 1 to 64 lower-case letters, digits, hyphens and underscores");
        }
    }

    public static FeedName of(String value) {
        return new FeedName(value);
    }

    @Override
    public String toString() {
        return value;
    }
}
