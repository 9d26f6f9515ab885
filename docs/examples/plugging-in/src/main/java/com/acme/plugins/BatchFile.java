package com.acme.plugins;

import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** A batch's packed bytes, under a name that says the rest, so that measuring the backlog opens no file. */
record BatchFile(Path path, BatchId id, int messageCount, long receivedAtMs) {
    static String nameOf(StagedBatch batch) {
        return HexFormat.of().formatHex(batch.id().toBytes()) + "_" + batch.messageCount() + "_" + batch.receivedAtMs();
    }

    static BatchFile at(Path path) {
        String[] parts = path.getFileName().toString().split("_", 3);
        return new BatchFile(
                path,
                BatchId.fromBytes(HexFormat.of().parseHex(parts[0])),
                Integer.parseInt(parts[1]),
                Long.parseLong(parts[2]));
    }

    StagedBatch read() throws IOException {
        return new StagedBatch(id, messageCount, receivedAtMs, Files.readAllBytes(path));
    }
}
