/** Tokens that let a consumer or publisher at named feeds, and at nothing else. */
@NullMarked
package dev.weir.domain.token;

import org.jspecify.annotations.NullMarked;
