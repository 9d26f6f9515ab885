package dev.weir.bootstrap.settings;

import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds plug-ins. */
public final class ClassPath {
    private ClassPath() {}

    public static <T> List<T> implementationsOf(Class<T> service) {
        try {
            return ServiceLoader.load(service).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            String cause = e.getCause() == null ? "" : ": " + e.getCause();
            throw new IllegalArgumentException("a plug-in cannot be loaded: " + e.getMessage() + cause, e);
        }
    }
}
