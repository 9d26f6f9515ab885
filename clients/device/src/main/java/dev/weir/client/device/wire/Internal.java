package dev.weir.client.device.wire;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type or package of the clients as no API: it may change or go in any release. The server has an annotation of
 * the same name, which the clients cannot use because they depend on no server code.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.PACKAGE})
@Internal
public @interface Internal {}
