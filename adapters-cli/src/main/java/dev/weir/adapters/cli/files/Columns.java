package dev.weir.adapters.cli.files;

import dev.weir.domain.message.IdentityKind;
import java.util.List;

/**
 * What the columns of a file of readings mean.
 *
 * @param identity that of a row which has both a time and a message id
 * @param text those whose cells stay as they are written, whatever they look like
 * @param decimalComma whether 12,5 is a number
 */
public record Columns(
        DeviceColumns device,
        TimeColumns time,
        Names messageId,
        IdentityKind identity,
        Names text,
        boolean decimalComma) {
    public static final Names MESSAGE_ID = Names.of(Field.MESSAGEID.column());

    public HeaderRule header() {
        var timeOrId = new HeaderRule.Required(
                time.names().or(messageId),
                time.parts(),
                "; name one with --time-column, or a column of message ids with --id-column");
        if (device instanceof DeviceColumns.Named named) {
            String remedy = "; name one with --device-column, or give --device or --device-per-column";
            return new HeaderRule(List.of(new HeaderRule.Required(named.names(), remedy), timeOrId), true);
        }
        return new HeaderRule(List.of(timeOrId), true);
    }
}
