package dev.weir.client.simulator;

import dev.weir.client.device.wire.Frames;

/** Who is in a fleet: devices numbered from 0, named by a prefix and their number, all with one secret. */
record Roster(String idPrefix, int size, String secret) {
    static final int STRANGER = -1;

    String id(int device) {
        return idPrefix + device;
    }

    /** Returns the number of the device with exactly this id, or {@link #STRANGER}. */
    int numberOf(String id) {
        if (!id.startsWith(idPrefix)) {
            return STRANGER;
        }
        int device = plainNumber(id.substring(idPrefix.length()));
        return device < size ? device : STRANGER;
    }

    byte[] hello(int device) {
        return Frames.hello(id(device), secret, Payloads.MEDIA_TYPE);
    }

    /** Returns the number that prints as this text, with no sign or leading zero; or -1. */
    static int plainNumber(String text) {
        try {
            int number = Integer.parseInt(text);
            return number >= 0 && Integer.toString(number).equals(text) ? number : -1;
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    @Override
    public String toString() {
        return id(0) + " to " + id(size - 1);
    }
}
