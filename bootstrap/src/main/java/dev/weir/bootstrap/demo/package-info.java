/** The commands that drive a simulated fleet: demo and simulate. */
@NullMarked
package dev.weir.bootstrap.demo;

import org.jspecify.annotations.NullMarked;
