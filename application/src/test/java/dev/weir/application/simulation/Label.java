package dev.weir.application.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Names one thing that a device measured. It is the whole payload, so the checks can follow it without trusting Weir's
 * idea of identity or its staged format.
 */
record Label(String device, int number) {
    private static final Pattern FORM = Pattern.compile("<(device-\\d+)/(\\d+)>");

    static Label of(Message message) {
        return allIn(message.payload().bytes()).get(0);
    }

    static List<Label> allIn(byte[] bytes) {
        return FORM.matcher(new String(bytes, ISO_8859_1))
                .results()
                .map(match -> new Label(match.group(1), Integer.parseInt(match.group(2))))
                .toList();
    }

    Payload payload() {
        return Payload.of("text/plain", toString().getBytes(ISO_8859_1));
    }

    @Override
    public String toString() {
        return "<" + device + "/" + number + ">";
    }
}
