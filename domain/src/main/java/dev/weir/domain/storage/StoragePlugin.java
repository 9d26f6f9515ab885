package dev.weir.domain.storage;

/**
 * Swaps or wraps the stock server's storage. The server finds implementations on its class path with {@link
 * java.util.ServiceLoader}. An embedder needs none: it hands its storage to the builder.
 */
public interface StoragePlugin {
    /**
     * Returns the storage to use. If that is {@link AutoCloseable}, the server closes it after the core has stopped.
     *
     * @param stock what the server would use otherwise, for the ports that the plug-in does not replace; it works once
     *     the server has started
     */
    Storage plugInto(Storage stock);
}
