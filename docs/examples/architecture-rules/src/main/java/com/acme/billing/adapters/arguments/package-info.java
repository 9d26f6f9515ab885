/** Usage from the command line. */
@NullMarked
package com.acme.billing.adapters.arguments;

import org.jspecify.annotations.NullMarked;
