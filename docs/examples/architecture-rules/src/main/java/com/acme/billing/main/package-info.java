/** The wiring. */
@NullMarked
package com.acme.billing.main;

import org.jspecify.annotations.NullMarked;
