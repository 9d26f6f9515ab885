package com.acme.billing.domain;

import java.time.LocalDate;

/** A mistake, kept among the tests to show how the rules report one. */
final class Overdue {
    boolean test(Invoice invoice) {
        return LocalDate.now().isAfter(invoice.due());
    }
}
