package dev.weir.client.simulator;

/**
 * The faults that a fleet inflicts on itself, each as a share from 0 up to, but not including, 1.
 *
 * @param corruptFrames DATA frames sent with one bit of their body or checksum flipped
 * @param cutConnections DATA frames in or after which the connection is closed
 * @param lostAcknowledgements acknowledgements that the device never sees, so that it sends the frame again
 */
public record BadNetwork(double corruptFrames, double cutConnections, double lostAcknowledgements) {
    public static final BadNetwork NONE = new BadNetwork(0, 0, 0);

    public BadNetwork {
        Require.share("corrupt frames", corruptFrames);
        Require.share("cut connections", cutConnections);
        Require.share("lost acknowledgements", lostAcknowledgements);
    }
}
