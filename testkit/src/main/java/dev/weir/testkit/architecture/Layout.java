package dev.weir.testkit.architecture;

import com.tngtech.archunit.core.domain.JavaClass;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a project keeps what.
 *
 * @param layers by package, of which none is inside another
 * @param libraries packages and classes that the core may use beside the JDK's
 * @param systemClasses those of the core that may touch the system's clock and threads
 */
record Layout(Map<String, Layer> layers, Set<String> libraries, Set<String> systemClasses) {

    Optional<Layer> layerOf(JavaClass type) {
        return rootOf(type).map(layers::get);
    }

    boolean isIn(Layer layer, JavaClass type) {
        return layerOf(type).equals(Optional.of(layer));
    }

    boolean isCore(JavaClass type) {
        return layerOf(type).filter(Layer::isCore).isPresent();
    }

    boolean isLibrary(JavaClass type) {
        return libraries.stream().anyMatch(name -> isWithin(type.getName(), name));
    }

    boolean mayTouchSystem(JavaClass type) {
        return systemClasses.stream().anyMatch(name -> isWithin(type.getName(), name));
    }

    /** Returns the package, directly below that of the adapters, that holds the class. */
    Optional<String> adapterOf(JavaClass type) {
        return rootOf(type)
                .filter(root -> layers.get(root) == Layer.ADAPTERS && !root.equals(type.getPackageName()))
                .map(root -> type.getName().substring(0, type.getName().indexOf('.', root.length() + 1)));
    }

    /** Returns a line for each name that matches none of the classes. */
    List<String> unmatchedNames(Collection<JavaClass> classes) {
        return Stream.concat(layers.keySet().stream(), systemClasses.stream())
                .filter(name -> classes.stream().noneMatch(type -> isWithin(type.getName(), name)))
                .map(name -> name + " matches no class: it is mistyped, or was not imported")
                .toList();
    }

    private Optional<String> rootOf(JavaClass type) {
        return layers.keySet().stream()
                .filter(root -> isWithin(type.getName(), root))
                .findAny();
    }

    /** Tells whether a package or class is the outer one, or inside it. */
    static boolean isWithin(String name, String outer) {
        return name.startsWith(outer)
                && (name.length() == outer.length() || ".$".indexOf(name.charAt(outer.length())) >= 0);
    }
}
