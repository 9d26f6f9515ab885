package dev.weir.testkit.architecture;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** Which parts of the JDK only compute, and which reach for the system. */
final class Jdk {
    // Without their subpackages: java.nio holds buffers, but java.nio.file does not.
    private static final Set<String> PURE_PACKAGES = Set.of(
            "java.lang",
            "java.lang.annotation",
            "java.math",
            "java.nio",
            "java.nio.charset",
            "java.security",
            "java.text",
            "java.time",
            "java.time.format",
            "java.time.temporal",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.concurrent.locks",
            "java.util.function",
            "java.util.random",
            "java.util.regex",
            "java.util.stream");
    private static final Set<String> PURE_CLASSES = Set.of(
            "java.io.ByteArrayInputStream",
            "java.io.ByteArrayOutputStream",
            "java.io.Serializable",
            "java.net.URI",
            "java.util.zip.CRC32",
            "java.util.zip.CRC32C");
    private static final String NEW = "<init>";

    private Jdk() {}

    static boolean isPure(JavaClass type) {
        return type.isPrimitive()
                || PURE_PACKAGES.contains(type.getPackageName())
                || PURE_CLASSES.contains(type.getName());
    }

    /**
     * Finds the I/O in the pure packages: the environment, system properties, standard streams, processes, resources, and
     * the machine's locale, time zone and charset.
     */
    static boolean touchesProcess(AccessTarget target) {
        String name = target.getName();
        return switch (target.getOwner().getName()) {
            case "java.lang.System" ->
                name.matches(
                        "getenv|(get|set|clear)Propert.+|in|out|err|set(In|Out|Err)|console|inheritedChannel|exit|load.*");
            case "java.lang.Runtime" -> name.matches("exec|exit|halt|load.*|.+ShutdownHook");
            case "java.lang.Boolean", "java.lang.Integer", "java.lang.Long" ->
                name.matches("get(Boolean|Integer|Long)");
            case "java.lang.Thread" -> name.equals("dumpStack");
            case "java.lang.Class", "java.lang.ClassLoader", "java.lang.Module" ->
                name.matches("get(System)?Resource.*|resources");
            case "java.nio.charset.Charset", "java.time.ZoneId", "java.util.Locale", "java.util.TimeZone" ->
                name.matches("[gs]etDefault|systemDefault|defaultCharset");
            case "java.util.ResourceBundle" -> name.equals("getBundle");
            case "java.util.ServiceLoader" -> name.startsWith("load");
            case "java.lang.IO", "java.lang.ProcessBuilder", "java.lang.ProcessHandle" -> true;
            default -> name.equals("printStackTrace") && target.getOwner().isAssignableTo(Throwable.class);
        };
    }

    static boolean readsSystemClock(AccessTarget target) {
        String name = target.getName();
        return switch (target.getOwner().getName()) {
            case "java.lang.System" -> name.equals("currentTimeMillis") || name.equals("nanoTime");
            case "java.time.Clock", "java.time.InstantSource" -> name.matches("system.*|tick.+");
            case "java.util.Date", "java.util.GregorianCalendar" ->
                name.equals(NEW) && parametersOf(target).isEmpty();
            case "java.util.Calendar" -> name.equals("getInstance");
            default ->
                target.getOwner().getPackageName().equals("java.time")
                        && name.equals("now")
                        && !takes(target, Clock.class);
        };
    }

    static boolean takesThread(AccessTarget target) {
        String name = target.getName();
        JavaClass owner = target.getOwner();
        if (owner.isAssignableTo(CompletionStage.class)) {
            return name.matches("orTimeout|completeOnTimeout|delayedExecutor")
                    || (name.endsWith("Async") && !takes(target, Executor.class));
        }
        return switch (owner.getName()) {
            case "java.lang.Thread" -> name.matches(NEW + "|ofPlatform|ofVirtual|startVirtualThread");
            case "java.util.concurrent.Executors" -> name.matches("new.*|.*ThreadFactory");
            case "java.util.Timer",
                    "java.util.concurrent.ForkJoinPool",
                    "java.util.concurrent.ScheduledThreadPoolExecutor",
                    "java.util.concurrent.ThreadPoolExecutor" -> name.equals(NEW) || name.equals("commonPool");
            default -> owner.getName().startsWith("java.util.") && name.matches("parallel(Stream|Sort|Prefix|SetAll)?");
        };
    }

    private static boolean takes(AccessTarget target, Class<?> parameter) {
        return parametersOf(target).stream().anyMatch(type -> type.isEquivalentTo(parameter));
    }

    private static List<JavaClass> parametersOf(AccessTarget target) {
        return target instanceof CodeUnitAccessTarget call ? call.getRawParameterTypes() : List.of();
    }
}
