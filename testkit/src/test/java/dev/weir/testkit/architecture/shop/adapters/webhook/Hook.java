package dev.weir.testkit.architecture.shop.adapters.webhook;

public class Hook {}
