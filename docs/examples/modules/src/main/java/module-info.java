/** Weir's jars are automatic modules, which cannot require their libraries. Run with {@code --add-modules ALL-MODULE-PATH}. */
module com.acme.gateway {
    requires com.zaxxer.hikari;
    requires dev.weir.adapters.jdbc;
    requires dev.weir.adapters.mqtt;
    requires dev.weir.adapters.tcp;
    requires dev.weir.adapters.zmq;
    requires dev.weir.application;
    requires dev.weir.client.device;
    requires dev.weir.domain;
    requires java.naming;
    requires java.sql;
}
