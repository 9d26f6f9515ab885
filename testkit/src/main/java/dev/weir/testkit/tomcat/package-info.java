/** A servlet container for the tests of Weir's HTTP adapters, each of which brings its own version of Tomcat. */
@NullMarked
package dev.weir.testkit.tomcat;

import org.jspecify.annotations.NullMarked;
