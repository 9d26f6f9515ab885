package dev.weir.client.feed;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class MemoryCursorStore implements CursorStore {
    private volatile @Nullable String saved;

    @Override
    public Optional<String> load() {
        return Optional.ofNullable(saved);
    }

    @Override
    public void save(String cursor) {
        saved = cursor;
    }

    @Override
    public void clear() {
        saved = null;
    }
}
