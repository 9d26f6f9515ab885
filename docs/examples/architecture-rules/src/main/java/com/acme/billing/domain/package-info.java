/** The rules, and the ports. */
@NullMarked
package com.acme.billing.domain;

import org.jspecify.annotations.NullMarked;
