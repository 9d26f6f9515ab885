package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.tcp.TcpServer;
import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.teltonika.TeltonikaCodec;
import dev.weir.bootstrap.server.Server;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.storage.StoragePlugin;
import dev.weir.testkit.memory.MemoryStorage;
import java.io.IOException;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsTest {
    private static final List<String> CLOSED = new CopyOnWriteArrayList<>();
    private static volatile MemoryStorage memory;

    private final ClassLoader original = Thread.currentThread().getContextClassLoader();

    @TempDir
    Path data;

    @TempDir
    Path classes;

    @BeforeEach
    void extendTheClassPath() throws IOException {
        CLOSED.clear();
        memory = new MemoryStorage();
        Thread.currentThread()
                .setContextClassLoader(
                        new URLClassLoader(new URL[] {classes.toUri().toURL()}, original));
    }

    @AfterEach
    void restoreTheClassPath() {
        Thread.currentThread().setContextClassLoader(original);
    }

    @Test
    void twoPluginsEachSwapAPartAndAreClosedLastFirst() throws Exception {
        provide(StoragePlugin.class, OwnStaging.class.getName(), OwnRegistry.class.getName());

        try (Server server = Servers.start(data, "--roles", "receive")) {
            Api api = Api.of(server);
            api.admin("PUT", "/devices/meter", "{}");
            assertThat(api.postReading("meter", "1", "{}")).isEqualTo(202);

            assertThat(memory.staging().backlog().messages()).isEqualTo(1);
            assertThat(memory.registry().list(null, 10)).hasSize(1);
            assertThat(server.weir().settle().stored()).isEqualTo(1);
            assertThat(memory.readings()).isEmpty();
            assertThat(CLOSED).isEmpty();
        }
        assertThat(CLOSED).containsExactly("registry", "staging");
    }

    @Test
    void aPluginThatFailsIsNamedAndThoseBeforeItAreClosed() throws IOException {
        provide(StoragePlugin.class, OwnStaging.class.getName(), Failing.class.getName());

        Servers.failToServe(data).assertFailed(2, "PluginsTest$Failing failed to start", "no licence");
        assertThat(CLOSED).containsExactly("staging");
    }

    @Test
    void aBackupWarnsThatItLacksWhatAPluginKeeps() throws IOException {
        provide(StoragePlugin.class, OwnStaging.class.getName());
        Servers.start(data).close();

        Outcome backup = Outcome.of("backup", data.resolve("copy"), "--data", data);

        assertThat(backup.status()).isZero();
        assertThat(backup.err()).contains("leaves out", "PluginsTest$OwnStaging");
    }

    @Test
    void aPluginWhoseClassIsMissingIsNamed() throws IOException {
        provide(StoragePlugin.class, "com.acme.Gone");

        Servers.failToServe(data).assertFailed(2, "a plug-in cannot be loaded", "com.acme.Gone");
    }

    @Test
    void aCodecListensOnThePortThatItsNameIsGiven() throws IOException {
        provide(Codec.class, TeltonikaCodec.class.getName());

        try (Server server = Servers.start(
                data, "--tcp-port", "off", "--teltonika-port", "off", "--codec-ports", "gone=off, Teltonika = 0")) {
            assertThat(server.devicePorts())
                    .extracting(TcpServer.Listener::protocol)
                    .containsExactly("teltonika");
            try (var tracker = new Socket(
                    "127.0.0.1", server.devicePorts().get(0).address().getPort())) {
                tracker.getOutputStream().write("\0\017123456789012345".getBytes(US_ASCII));
                assertThat(tracker.getInputStream().read()).isEqualTo(1);
            }
        }
    }

    @Test
    void aMistypedCodecIsRefusedWithTheNamesThatThereAre() throws IOException {
        provide(Codec.class, TeltonikaCodec.class.getName());
        Path config = Files.writeString(data.resolve("weir.conf"), "codec-ports = acme=0\n");

        Servers.failToServe(data, "--config", config).assertFailed(2, "no codec is named", "acme", "has teltonika");
    }

    private void provide(Class<?> service, String... implementations) throws IOException {
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.write(services.resolve(service.getName()), List.of(implementations));
    }

    public static final class OwnStaging implements StoragePlugin {
        @Override
        public Storage plugInto(Storage stock) {
            return Storage.of(memory.staging(), stock.registry(), stock);
        }

        @Override
        public void close() {
            CLOSED.add("staging");
        }
    }

    public static final class OwnRegistry implements StoragePlugin {
        @Override
        public Storage plugInto(Storage stock) {
            return Storage.of(stock.staging(), memory.registry(), stock);
        }

        @Override
        public void close() {
            CLOSED.add("registry");
        }
    }

    public static final class Failing implements StoragePlugin {
        @Override
        public Storage plugInto(Storage stock) {
            throw new IllegalStateException("no licence");
        }
    }
}
