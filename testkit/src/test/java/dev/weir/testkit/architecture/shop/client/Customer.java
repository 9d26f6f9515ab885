package dev.weir.testkit.architecture.shop.client;

public class Customer {
    public static class KnowsTheDomain {
        dev.weir.testkit.architecture.shop.domain.Order order;
    }
}
