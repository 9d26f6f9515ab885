package dev.weir.adapters.jdbc;

import dev.weir.domain.message.Fingerprint;

/**
 * A Bloom filter over the keys in one range of hashes. With {@value #KEYS} keys it takes 0.05% of other keys for its
 * own, and it never denies one that it has. Stored data depends on its size, and on the formulas for part and bits.
 */
final class KeyFilter {
    static final int KEYS = 7_500;
    static final int BYTES = 15_000;

    private static final int PROBES = 11;

    private final byte[] bits;

    KeyFilter() {
        this(new byte[BYTES]);
    }

    KeyFilter(byte[] bits) {
        if (bits.length != BYTES) {
            throw new IllegalArgumentException("a filter of keys has " + bits.length + " bytes, not " + BYTES);
        }
        this.bits = bits;
    }

    /** Returns which of so many equal ranges has the key. */
    static int partOf(Fingerprint key, int parts) {
        return scaled((int) (key.high() >>> Integer.SIZE), parts);
    }

    /** Returns the least key of a part. */
    static Fingerprint firstKeyOf(int part, int parts) {
        long top = (((long) part << Integer.SIZE) + parts - 1) / parts;
        return new Fingerprint(top << Integer.SIZE, 0);
    }

    static Fingerprint lastKeyOf(int part, int parts) {
        // After the last part the next one's first key overflows to zero, and so this comes out as the greatest key.
        return new Fingerprint(firstKeyOf(part + 1, parts).high() - 1, -1);
    }

    void add(Fingerprint key) {
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bit(key, probe);
            bits[bit / Byte.SIZE] |= mask(bit);
        }
    }

    boolean mayHave(Fingerprint key) {
        for (int probe = 0; probe < PROBES; probe++) {
            int bit = bit(key, probe);
            if ((bits[bit / Byte.SIZE] & mask(bit)) == 0) {
                return false;
            }
        }
        return true;
    }

    byte[] bytes() {
        return bits;
    }

    /** A key is a hash already. Its high half chose the part, so the low half chooses the bits. */
    private static int bit(Fingerprint key, int probe) {
        return scaled((int) (key.low() >>> Integer.SIZE) + probe * (int) key.low(), BYTES * Byte.SIZE);
    }

    private static byte mask(int bit) {
        return (byte) (1 << (bit % Byte.SIZE));
    }

    /** Maps 32 bits evenly, and in their order, to the numbers below the bound. */
    private static int scaled(int hash, int bound) {
        return (int) ((Integer.toUnsignedLong(hash) * bound) >>> Integer.SIZE);
    }
}
