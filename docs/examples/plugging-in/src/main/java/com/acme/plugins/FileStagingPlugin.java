package com.acme.plugins;

import dev.weir.domain.storage.Storage;
import dev.weir.domain.storage.StoragePlugin;
import java.nio.file.Path;

/** Stages in the folder that {@code ACME_STAGING} names, and leaves the rest of storage as it is. */
public final class FileStagingPlugin implements StoragePlugin {
    @Override
    public Storage plugInto(Storage stock) {
        String folder = System.getenv("ACME_STAGING");
        // A default would let a command that lacks the variable look in the wrong place, and find nothing to settle.
        if (folder == null || folder.isBlank()) {
            throw new IllegalStateException("set ACME_STAGING to the folder for staging");
        }
        return Storage.of(new FileStaging(Path.of(folder)), stock.registry(), stock);
    }
}
