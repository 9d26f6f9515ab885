package dev.weir.domain.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.domain.Internal;
import dev.weir.domain.internal.Text;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Bytes and their media type. It is immutable: the array is copied on the way in and out. */
public final class Payload {

    public static final int MAX_MEDIA_TYPE_BYTES = 255;
    public static final String UNLABELLED = "application/octet-stream";

    private final String mediaType;
    private final byte[] bytes;

    private Payload(String mediaType, byte[] bytes) {
        this.mediaType = mediaType;
        this.bytes = bytes;
    }

    /** An empty media type stands for {@value #UNLABELLED}. */
    public static Payload of(String mediaType, byte[] bytes) {
        return sharing(mediaType, bytes.clone());
    }

    /** As {@link #of}, without the copy, for an array that no one will change. */
    @Internal
    public static Payload sharing(String mediaType, byte[] bytes) {
        Text.checkedLength("the media type", mediaType, MAX_MEDIA_TYPE_BYTES);
        return new Payload(mediaType.isBlank() ? UNLABELLED : mediaType, requireNonNull(bytes));
    }

    public static Payload json(String json) {
        return new Payload("application/json", json.getBytes(UTF_8));
    }

    public String mediaType() {
        return mediaType;
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    /** As {@link #bytes}, without the copy, for code that neither changes the array nor hands it to a host. */
    @Internal
    public byte[] sharedBytes() {
        return bytes;
    }

    public int size() {
        return bytes.length;
    }

    /** Tells whether the media type says JSON. The bytes may still be anything. */
    public boolean isLabelledJson() {
        int parameters = mediaType.indexOf(';');
        String type = (parameters < 0 ? mediaType : mediaType.substring(0, parameters))
                .strip()
                .toLowerCase(Locale.ROOT);
        return type.endsWith("/json") || type.endsWith("+json");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Payload that && mediaType.equals(that.mediaType) && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return 31 * mediaType.hashCode() + Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return bytes.length + " bytes of " + Text.quote(mediaType);
    }
}
