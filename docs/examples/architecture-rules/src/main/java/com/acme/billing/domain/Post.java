package com.acme.billing.domain;

/** The port through which invoices leave. */
public interface Post {
    void send(Invoice invoice);
}
