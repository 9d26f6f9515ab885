package dev.weir.testkit.architecture.shop.adapters.web.forms;

public class Form {
    dev.weir.testkit.architecture.shop.adapters.web.Page ofTheSameAdapter;
}
