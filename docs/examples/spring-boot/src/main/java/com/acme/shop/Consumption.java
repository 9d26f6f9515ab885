package com.acme.shop;

import static com.acme.shop.KwhCheck.kwh;

import dev.weir.adapters.spring.WeirConsumer;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.message.Message;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Fills the shop's own table. It needs no unique key: each row commits together with the consumer's cursor. */
@Component
class Consumption {

    private final JdbcClient jdbc;

    Consumption(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @WeirConsumer(name = "consumption")
    void store(Entry entry) {
        if (entry.content() instanceof Content.OfReading reading) {
            Message sent = reading.message();
            jdbc.sql("insert into consumption (meter, measured_at, kwh) values (?, ?, ?)")
                    .params(sent.device().value(), sent.deviceTimeMs().orElse(reading.receivedAtMs()), kwh(sent))
                    .update();
        }
    }
}
