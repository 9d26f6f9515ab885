package dev.weir.testkit.tomcat;

import dev.weir.domain.Internal;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;

/** Tells a test's fixture to serve its routes from a {@link TomcatHost}. */
@Internal
public final class OnTomcat implements TestInstancePreConstructCallback, AfterEachCallback {
    private static volatile boolean active;

    public static boolean isActive() {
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
