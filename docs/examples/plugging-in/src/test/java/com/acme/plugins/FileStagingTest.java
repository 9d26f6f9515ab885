package com.acme.plugins;

import dev.weir.domain.staging.Staging;
import dev.weir.testkit.contract.StagingContract;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class FileStagingTest implements StagingContract {
    @TempDir
    Path folder;

    private FileStaging staging;

    @BeforeEach
    @Override
    public void reopen() {
        staging = new FileStaging(folder);
    }

    @Override
    public Staging staging() {
        return staging;
    }
}
