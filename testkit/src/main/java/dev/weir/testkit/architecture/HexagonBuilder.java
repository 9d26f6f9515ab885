package dev.weir.testkit.architecture;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Names the layers of a {@link Hexagon}. A package includes its subpackages, and may be written with ArchUnit's trailing
 * {@code ..} or without. Each call adds to the earlier ones.
 */
public final class HexagonBuilder {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\d_$]+(\\.[\\p{L}\\d_$]+)*");

    private final Map<String, Layer> layers = new HashMap<>();
    private final Set<String> libraries = new HashSet<>();
    private final Set<String> systemClasses = new HashSet<>();

    HexagonBuilder(String domainPackage) {
        add(Layer.DOMAIN, domainPackage);
    }

    /** The use cases. */
    public HexagonBuilder application(String packageName) {
        return add(Layer.APPLICATION, packageName);
    }

    /** The parent of the adapters: each package directly below it is one, so a new adapter is checked unasked. */
    public HexagonBuilder adapters(String parentPackage) {
        return add(Layer.ADAPTERS, parentPackage);
    }

    /** The code that wires the rest together. It may use anything, and nothing may use it. */
    public HexagonBuilder assembly(String packageName) {
        return add(Layer.ASSEMBLY, packageName);
    }

    /** Code that runs in other people's processes, and so must not pull in the server. */
    public HexagonBuilder clients(String packageName) {
        return add(Layer.CLIENTS, packageName);
    }

    /** A package or class that the core may use beside the pure parts of the JDK. Default: none. */
    public HexagonBuilder allowInCore(String packageOrClass) {
        libraries.add(checked(packageOrClass));
        return this;
    }

    /** A class of the core that supplies the default clock and threads. Default: none. */
    public HexagonBuilder allowSystemAccessIn(String className) {
        systemClasses.add(checked(className));
        return this;
    }

    public Hexagon build() {
        return new Hexagon(new Layout(Map.copyOf(layers), Set.copyOf(libraries), Set.copyOf(systemClasses)));
    }

    private HexagonBuilder add(Layer layer, String packageName) {
        String name = checked(packageName);
        layers.forEach((taken, its) -> {
            if (Layout.isWithin(name, taken) || Layout.isWithin(taken, name)) {
                throw new IllegalArgumentException("%s (%s) overlaps %s (%s)".formatted(name, layer, taken, its));
            }
        });
        layers.put(name, layer);
        return this;
    }

    private static String checked(String given) {
        String name = given.endsWith("..") ? given.substring(0, given.length() - 2) : given;
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + given + "\" is not a full name, such as com.acme.domain");
        }
        return name;
    }
}
