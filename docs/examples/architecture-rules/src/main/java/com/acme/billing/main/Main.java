package com.acme.billing.main;

import com.acme.billing.adapters.arguments.ArgumentUsage;
import com.acme.billing.adapters.console.ConsolePost;
import com.acme.billing.application.Billing;
import java.time.Clock;
import java.util.List;

public final class Main {
    private Main() {}

    public static void main(String[] args) {
        new Billing(new ArgumentUsage(List.of(args)), new ConsolePost(System.out), Clock.systemUTC()).run();
    }
}
