package dev.weir.adapters.spring;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Stops an application whose libraries Weir cannot run on, with the reason, before any of Weir's classes needs them. */
final class LeastVersions implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        if (context.getEnvironment().getProperty("weir.enabled", Boolean.class, true)) {
            require("Spring Boot", 3, 5, SpringBootVersion.getVersion());
            require("jOOQ", 3, 19, jooqVersion());
        }
    }

    static void require(String library, int major, int minor, String version) {
        int[] found = Pattern.compile("\\D+")
                .splitAsStream(version)
                .limit(2)
                .mapToInt(Integer::parseInt)
                .toArray();
        if (Arrays.compare(found, new int[] {major, minor}) < 0) {
            throw new IllegalStateException("Weir needs " + library + " " + major + "." + minor
                    + " or later, and this application has " + version);
        }
    }

    /** Reads the constant by reflection, or the compiler would put Weir's own version here. */
    private static String jooqVersion() {
        try {
            return String.valueOf(
                    Class.forName("org.jooq.Constants").getField("VERSION").get(null));
        } catch (UnsupportedClassVersionError e) {
            throw new IllegalStateException(
                    "Weir uses jOOQ, and this application's version of it needs a later Java than "
                            + Runtime.version().feature()
                            + ": set jooq.version to 3.19.40 in the build, or run on Java 21 or later");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Weir needs jOOQ, which this application's build leaves out", e);
        }
    }
}
