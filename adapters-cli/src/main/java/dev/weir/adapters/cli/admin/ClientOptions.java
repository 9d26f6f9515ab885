package dev.weir.adapters.cli.admin;

import dev.weir.adapters.cli.options.ConfigOption;
import dev.weir.adapters.cli.options.PemFiles;
import dev.weir.adapters.cli.store.DataFolder;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command finds a running server. On the server's machine, its data folder holds the address and the token. */
public final class ClientOptions {
    @Mixin
    ConfigOption config = new ConfigOption();

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The server's HTTP address. Default: that of the server on the data folder, else"
                    + " http://127.0.0.1:8080.")
    @Nullable
    public String url;

    @Option(
            names = "--admin-token",
            paramLabel = "TOKEN",
            description = "Better given as WEIR_ADMIN_TOKEN. Default: the one in the data folder.")
    @Nullable
    public String adminToken;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The server's data folder. Default: " + DataFolder.DEFAULT + ".")
    Path data = Path.of(DataFolder.DEFAULT);

    @Option(names = "--ca-cert", paramLabel = "PEM", description = "Trust this certificate, or those that it signed.")
    @Nullable
    Path authority;

    public HttpClient http() throws IOException {
        HttpClient.Builder http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        return (authority == null ? http : http.sslContext(PemFiles.clientContext(authority))).build();
    }

    public URI url() throws IOException {
        if (url == null) {
            return new DataFolder(data).serverUrl().orElse(URI.create("http://127.0.0.1:8080"));
        }
        String text = url.strip().replaceFirst("/+$", "");
        return URI.create(text.contains("://") ? text : "http://" + text);
    }

    public String adminToken() throws IOException {
        if (adminToken != null) {
            return adminToken.strip();
        }
        var folder = new DataFolder(data);
        String token = folder.adminToken()
                .orElseThrow(() -> new IllegalArgumentException("there is no " + folder.adminTokenFile()
                        + "; name the server's folder with --data, or set WEIR_ADMIN_TOKEN"));
        // Another program may be listening on the default port, and must not get this folder's token.
        if (url == null && folder.serverUrl().isEmpty()) {
            throw new IOException("no server answers for " + data + "; start one, or name it with --url");
        }
        return token;
    }
}
