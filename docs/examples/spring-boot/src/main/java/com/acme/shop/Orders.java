package com.acme.shop;

import dev.weir.adapters.spring.WeirOutbox;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.message.Payload;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Takes orders. Other services follow them at /weir/feeds/orders. */
@Service
public class Orders {

    private static final FeedName ORDERS = FeedName.of("orders");

    private final JdbcClient jdbc;
    private final WeirOutbox outbox;

    Orders(JdbcClient jdbc, WeirOutbox outbox) {
        this.jdbc = jdbc;
        this.outbox = outbox;
    }

    @Transactional
    public String place(String meter) {
        String id = UUID.randomUUID().toString();
        jdbc.sql("insert into orders (id, meter) values (?, ?)")
                .params(id, meter)
                .update();
        outbox.append(ORDERS, Event.of("shop", id, "order.placed", meter, Payload.json("{\"order\": \"" + id + "\"}")));
        return id;
    }
}
