package com.acme.billing.application;

import com.acme.billing.domain.Invoice;
import com.acme.billing.domain.Post;
import com.acme.billing.domain.Usage;
import java.time.Clock;
import java.time.LocalDate;

public record Billing(Usage usage, Post post, Clock clock) {
    public void run() {
        LocalDate today = LocalDate.now(clock);
        usage.kwhByMeter().forEach((meter, kwh) -> post.send(Invoice.of(meter, kwh, today)));
    }
}
