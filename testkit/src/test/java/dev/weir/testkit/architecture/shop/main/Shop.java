package dev.weir.testkit.architecture.shop.main;

import dev.weir.testkit.architecture.shop.adapters.web.Page;
import dev.weir.testkit.architecture.shop.adapters.webhook.Hook;
import dev.weir.testkit.architecture.shop.client.Customer;

public class Shop {
    Page page;
    Hook hook;
    Customer customer;
}
