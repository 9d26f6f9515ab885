package dev.weir.adapters.feed;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;

/** Has each {@link Node} that a test makes served by Tomcat. */
final class OnTomcat implements TestInstancePreConstructCallback, AfterEachCallback {
    private static volatile boolean active;

    static boolean isActive() {
        return active;
    }

    @Override
    public void preConstructTestInstance(TestInstanceFactoryContext factory, ExtensionContext context) {
        active = true;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        active = false;
    }
}
