package dev.weir.adapters.spring;

import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Subscription;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method a named consumer of a feed. It takes one parameter: a {@link Page} for a batch, or an {@link Entry}
 * to be called for each of the batch's entries. If it throws, the batch is retried, and nothing is skipped.
 *
 * <p>It runs in a Spring transaction that also moves the consumer's cursor, so what it writes to Weir's database through
 * {@code JdbcClient}, JPA or a {@code Transactional} service takes effect exactly once.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface WeirConsumer {

    /** The name under which its cursor is kept. This and the other strings may hold <code>${placeholders}</code>. */
    String name();

    String feed() default "readings";

    /** Limits it to entries of this subject, such as a device's id. */
    String subject() default "";

    /** Limits it to entries of this CloudEvents type. */
    String type() default "";

    /** The most entries in a batch. Default: as many as a {@link Subscription} allows. */
    int batchSize() default 0;

    /** Whether it begins at the feed's end, and not at its start, the first time that it ever runs. */
    boolean fromEnd() default false;

    /** If false it runs in no transaction, and gets each entry at least once. That suits calls to other systems. */
    boolean transactional() default true;
}
