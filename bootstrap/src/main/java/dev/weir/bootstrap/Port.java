package dev.weir.bootstrap;

/** A port to listen on: a number, zero for any free one, or off. */
record Port(int number) {
    static final Port ANY = new Port(0);
    static final Port OFF = new Port(-1);

    boolean isOn() {
        return number >= 0;
    }
}
