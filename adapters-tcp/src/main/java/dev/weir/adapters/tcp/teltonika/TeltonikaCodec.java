package dev.weir.adapters.tcp.teltonika;

import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Framer;

/** Codec 8 and Codec 8 Extended over TCP. The IMEI is the device id, and each record becomes one reading in JSON. */
public final class TeltonikaCodec implements Codec {
    public static final String NAME = "teltonika";

    public TeltonikaCodec() {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Framer newFramer() {
        return new TeltonikaFramer();
    }

    @Override
    public Decoder newDecoder() {
        return new TeltonikaDecoder();
    }

    @Override
    public Encoder encoder() {
        return new TeltonikaEncoder();
    }
}
