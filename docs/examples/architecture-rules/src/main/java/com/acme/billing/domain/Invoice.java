package com.acme.billing.domain;

import java.time.LocalDate;

public record Invoice(String meter, long cents, LocalDate due) {
    private static final long CENTS_PER_KWH = 30;
    private static final int DAYS_TO_PAY = 14;

    public static Invoice of(String meter, long kwh, LocalDate today) {
        return new Invoice(meter, Math.multiplyExact(kwh, CENTS_PER_KWH), today.plusDays(DAYS_TO_PAY));
    }
}
