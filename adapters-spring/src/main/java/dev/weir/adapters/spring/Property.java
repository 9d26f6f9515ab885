package dev.weir.adapters.spring;

import dev.weir.domain.failure.ConflictException;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** Hands properties to Weir's builders, which have the defaults and check the values. */
final class Property {

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w.-]+}");

    private Property() {}

    /** Does nothing if the property is not set. If the value is refused, the error names the property. */
    static <T> void apply(String name, @Nullable T value, Consumer<T> setter) {
        if (value == null) {
            return;
        }
        try {
            setter.accept(value);
        } catch (IllegalArgumentException | ArithmeticException | ConflictException e) {
            throw new IllegalArgumentException("weir." + name + ": " + e.getMessage(), e);
        }
    }

    /** Boot leaves a placeholder that it cannot resolve as it is, which would make a secret that anyone can guess. */
    static String secret(String value) {
        if (PLACEHOLDER.matcher(value).matches()) {
            throw new IllegalArgumentException(value + " is not set");
        }
        return value;
    }

    static void applySize(String name, @Nullable DataSize value, LongConsumer setter) {
        apply(name, value, size -> setter.accept(size.toBytes()));
    }
}
