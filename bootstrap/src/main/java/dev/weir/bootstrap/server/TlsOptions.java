package dev.weir.bootstrap.server;

import dev.weir.adapters.cli.options.PemFiles;
import dev.weir.support.net.ReplaceableTls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which listeners speak TLS, and with what certificate. */
final class TlsOptions {
    @Option(
            names = "--tls-cert",
            paramLabel = "PEM",
            description = "The certificate, then its chain. With it, each port speaks only TLS. Changes are reloaded.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "The certificate's private key, not encrypted.")
    @Nullable
    Path key;

    @Option(
            names = "--plain",
            split = ",",
            paramLabel = "PORT",
            description = "Ports that stay without TLS, of http, tcp, teltonika, mqtt and codecs.")
    List<Listener> plain = new ArrayList<>();

    private final ReplaceableTls tls = new ReplaceableTls();

    boolean covers(Listener listener) {
        return certificate != null && !plain.contains(listener);
    }

    /** Reads the certificate for {@link #contextFor}, and returns what keeps it up to date. */
    Optional<FileWatcher<?>> load() throws IOException {
        if (certificate == null && key == null) {
            return Optional.empty();
        }
        if (certificate == null || key == null) {
            throw new IllegalArgumentException("--tls-cert and --tls-key go together, and one is missing");
        }
        List<Path> files = List.of(certificate, key);
        return Optional.of(new FileWatcher<>(
                "the certificate", files, () -> PemFiles.serverContext(files.get(0), files.get(1)), tls::replace));
    }

    Optional<SSLContext> contextFor(Listener listener) {
        return covers(listener) ? Optional.of(tls.context()) : Optional.empty();
    }

    enum Listener {
        HTTP,
        TCP,
        TELTONIKA,
        MQTT,
        CODECS
    }
}
