/** A staging adapter and a codec for the stock server. */
@NullMarked
package com.acme.plugins;

import org.jspecify.annotations.NullMarked;
