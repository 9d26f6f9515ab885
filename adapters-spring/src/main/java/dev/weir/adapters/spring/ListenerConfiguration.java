package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Property.apply;

import dev.weir.adapters.mqtt.MqttServer;
import dev.weir.adapters.mqtt.subscriber.MqttSubscriber;
import dev.weir.adapters.tcp.TcpServer;
import dev.weir.adapters.tcp.TcpServerBuilder;
import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.adapters.tcp.teltonika.TeltonikaCodec;
import dev.weir.application.Weir;
import dev.weir.support.net.ReplaceableTls;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** MQTT and TCP. The beans are builders, since a port is to open only when Weir has started. */
@Configuration(proxyBeanMethods = false)
final class ListenerConfiguration {

    private final WeirProperties properties;
    private final ObjectProvider<SslBundles> bundles;

    ListenerConfiguration(WeirProperties properties, ObjectProvider<SslBundles> bundles) {
        this.properties = properties;
        this.bundles = bundles;
    }

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnExpression("'${weir.mqtt.port:}' != ''")
    MqttServer.Builder weirMqttServer(Weir weir) {
        WeirProperties.Mqtt given = properties.mqtt();
        MqttServer.Builder mqtt = MqttServer.builder(weir);
        Optional<SSLContext> tls = tls("mqtt.ssl-bundle", given.sslBundle());
        apply(
                "mqtt.port",
                given.port(),
                port -> tls.ifPresentOrElse(context -> mqtt.listen(at(port), context), () -> mqtt.listen(at(port))));
        apply("mqtt.max-connections", given.maxConnections(), mqtt::maxConnections);
        return mqtt;
    }

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnExpression("'${weir.tcp.port:}${weir.tcp.teltonika-port:}' != ''")
    TcpServerBuilder weirTcpServer(Weir weir) {
        WeirProperties.Tcp given = properties.tcp();
        TcpServerBuilder tcp = TcpServer.builder(weir.reception());
        Optional<SSLContext> tls = tls("tcp.ssl-bundle", given.sslBundle());
        BiConsumer<Codec, Integer> listen = (codec, port) ->
                tls.ifPresentOrElse(context -> tcp.listen(codec, at(port), context), () -> tcp.listen(codec, at(port)));
        apply("tcp.port", given.port(), port -> listen.accept(new NativeCodec(), port));
        apply("tcp.teltonika-port", given.teltonikaPort(), port -> listen.accept(new TeltonikaCodec(), port));
        apply("tcp.max-connections", given.maxConnections(), tcp::maxConnections);
        apply("tcp.idle-timeout", given.idleTimeout(), tcp::idleTimeout);
        return tcp;
    }

    @Bean
    @ConditionalOnMissingBean
    MqttSubscriber.Builder weirMqttSubscriber(Weir weir) {
        MqttSubscriber.Builder subscriber = MqttSubscriber.builder(weir);
        tls("mqtt.subscriber-ssl-bundle", properties.mqtt().subscriberSslBundle())
                .ifPresent(subscriber::tls);
        return subscriber;
    }

    @Bean
    WeirListeners weirListeners(
            Weir weir,
            ObjectProvider<TcpServerBuilder> tcp,
            ObjectProvider<MqttServer.Builder> mqtt,
            MqttSubscriber.Builder subscriber) {
        return new WeirListeners(weir, tcp.getIfAvailable(), mqtt.getIfAvailable(), subscriber);
    }

    @Bean
    Stage weirListenersStage(WeirListeners listeners) {
        return new Stage(Stage.INTAKE, listeners::open, listeners::close);
    }

    private InetSocketAddress at(int port) {
        return new InetSocketAddress(properties.bindAddress(), port);
    }

    /** Returns a context that follows the bundle when Boot reloads it. */
    private Optional<SSLContext> tls(String property, @Nullable String bundleName) {
        if (bundleName == null || bundleName.isEmpty()) {
            return Optional.empty();
        }
        SslBundle bundle = bundles.getObject().getBundle(bundleName);
        if (bundle.getOptions().isSpecified()) {
            throw new IllegalArgumentException("weir." + property + ": Weir cannot apply the ciphers and protocols"
                    + " of the bundle " + bundleName + "; give it a bundle without options");
        }
        var tls = new ReplaceableTls();
        tls.replace(bundle.createSslContext());
        bundles.getObject().addBundleUpdateHandler(bundleName, renewed -> tls.replace(renewed.createSslContext()));
        return Optional.of(tls.context());
    }
}
