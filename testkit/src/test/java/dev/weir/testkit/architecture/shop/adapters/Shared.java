package dev.weir.testkit.architecture.shop.adapters;

public class Shared {}
