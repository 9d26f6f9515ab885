package dev.weir.testkit.architecture.shop.domain.price;

import dev.weir.testkit.architecture.shop.domain.Order;

public class Price {
    Order order;
}
