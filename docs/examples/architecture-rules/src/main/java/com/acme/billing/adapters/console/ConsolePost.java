package com.acme.billing.adapters.console;

import com.acme.billing.domain.Invoice;
import com.acme.billing.domain.Post;
import java.io.PrintStream;

public record ConsolePost(PrintStream out) implements Post {
    @Override
    public void send(Invoice invoice) {
        out.println(invoice.meter() + " owes " + invoice.cents() + " cents by " + invoice.due());
    }
}
