/** The use case. */
@NullMarked
package com.acme.billing.application;

import org.jspecify.annotations.NullMarked;
