package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.adapters.jdbc.CachedDeviceRegistry;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.testkit.memory.MemoryStorage;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A host with a registry of its own may exclude all of the JDBC adapter's libraries but Caffeine. */
class DeviceCacheAloneTest {
    @Test
    void theCacheWorksWithoutJooq() throws Exception {
        URL[] classPath = Stream.of(
                        CachedDeviceRegistry.class, Caffeine.class, Device.class, MemoryStorage.class, Host.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);

        try (var loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> loader.loadClass("org.jooq.DSLContext"))
                    .isInstanceOf(ClassNotFoundException.class);
            var host = (Supplier<?>)
                    loader.loadClass(Host.class.getName()).getConstructor().newInstance();

            assertThat(host.get()).isEqualTo(List.of("miss", "boiler", "pump"));
        }
    }

    /** Returns what the cache knows of a device before it loads, after it, and after a write and a lookup. */
    public static final class Host implements Supplier<List<String>> {
        private static final DeviceId METER = DeviceId.of("meter-17");

        @Override
        public List<String> get() {
            DeviceRegistry own = new MemoryStorage().registry();
            own.save(METER, device -> device.withName("boiler"), 1);
            DeviceRegistry cache = new CachedDeviceRegistry(own);
            String cold = cachedName(cache);
            cache.refresh();
            String loaded = cachedName(cache);
            cache.save(METER, device -> device.withName("pump"), 2);
            cache.findAll(Set.of(METER));
            return List.of(cold, loaded, cachedName(cache));
        }

        private static String cachedName(DeviceRegistry cache) {
            Device device = cache.cached(METER).device();
            return device == null ? "miss" : device.name();
        }
    }
}
