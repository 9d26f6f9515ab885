package com.acme.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class GatewayTest {
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aReadingIsStoredWithEachJarOnTheModulePath(@TempDir Path folder) throws Exception {
        Process gateway = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--module-path=target/classes" + File.pathSeparator + "target/lib",
                        "--add-modules=ALL-MODULE-PATH",
                        "--module=com.acme.gateway/com.acme.gateway.Gateway",
                        folder.toString())
                .redirectErrorStream(true)
                .start();

        String output = new String(gateway.getInputStream().readAllBytes(), UTF_8);

        assertThat(output).contains("module dev.weir.application stored 1 reading");
        assertThat(gateway.waitFor()).as(output).isZero();
    }
}
