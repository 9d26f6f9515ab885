package dev.weir.adapters.tcp.teltonika;

final class Crc16 {
    private static final int REFLECTED_POLYNOMIAL = 0xA001;

    private Crc16() {}

    /** Returns CRC-16/ARC. */
    static int arc(byte[] bytes) {
        int crc = 0;
        for (byte next : bytes) {
            crc ^= Byte.toUnsignedInt(next);
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = (crc >>> 1) ^ ((crc & 1) * REFLECTED_POLYNOMIAL);
            }
        }
        return crc;
    }
}
