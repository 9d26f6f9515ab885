/** Invoices as text. */
@NullMarked
package com.acme.billing.adapters.console;

import org.jspecify.annotations.NullMarked;
