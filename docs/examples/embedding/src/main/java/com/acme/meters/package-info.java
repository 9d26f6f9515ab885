/** A server of our own, with Weir inside. */
@NullMarked
package com.acme.meters;

import org.jspecify.annotations.NullMarked;
