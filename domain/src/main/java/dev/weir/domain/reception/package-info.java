/** Taking messages in: who may send, and what they are told. */
@NullMarked
package dev.weir.domain.reception;

import org.jspecify.annotations.NullMarked;
