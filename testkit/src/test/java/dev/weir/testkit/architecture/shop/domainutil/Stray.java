package dev.weir.testkit.architecture.shop.domainutil;

public class Stray {}
