package dev.weir.adapters.tcp.nativeprotocol;

import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Framer;

/** Weir's own protocol: checksummed frames, pipelined, with answers that can slow a device down. */
public final class NativeCodec implements Codec {
    public static final String NAME = "native";

    private static final int DEFAULT_WINDOW = 64;
    private static final int MAX_WINDOW = 0xFFFF;

    private final int window;

    /** Lets a device have 64 frames unanswered. */
    public NativeCodec() {
        this(DEFAULT_WINDOW);
    }

    /** Lets a device have 1 to 65,535 frames unanswered. */
    public NativeCodec(int window) {
        if (window < 1 || window > MAX_WINDOW) {
            throw new IllegalArgumentException("window is " + window + "; it must be from 1 to " + MAX_WINDOW);
        }
        this.window = window;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Framer newFramer() {
        return new NativeFramer();
    }

    @Override
    public Decoder newDecoder() {
        return new NativeDecoder();
    }

    @Override
    public Encoder encoder() {
        return new NativeEncoder(window);
    }

    @Override
    public int window() {
        return window;
    }
}
