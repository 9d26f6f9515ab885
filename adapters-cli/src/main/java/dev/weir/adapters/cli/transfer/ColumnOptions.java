package dev.weir.adapters.cli.transfer;

import dev.weir.adapters.cli.files.Columns;
import dev.weir.adapters.cli.files.DeviceColumns;
import dev.weir.adapters.cli.files.Names;
import dev.weir.adapters.cli.files.TimeColumns;
import dev.weir.adapters.cli.options.Values;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.IdentityKind;
import dev.weir.support.formats.TimeFormat;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Which columns of another system's file hold what. */
final class ColumnOptions {
    @Option(names = "--device-column", paramLabel = "NAME", description = "Default: device, device_id or imei.")
    @Nullable
    String device;

    @Option(names = "--device", paramLabel = "ID", description = "Whose readings these are, if no column says.")
    @Nullable
    String onlyDevice;

    @Option(
            names = "--device-per-column",
            description = "Each column is headed by a device's id, and holds its values.")
    boolean devicePerColumn;

    @Option(
            names = "--time-column",
            paramLabel = "NAME",
            description = "Or DATE,TIME for two columns. Default: devicetime, time or timestamp.")
    @Nullable
    String time;

    @Option(names = "--id-column", paramLabel = "NAME", description = "The message's id. Default: messageid.")
    @Nullable
    String messageId;

    @Option(
            names = "--identity",
            paramLabel = "timed|keyed",
            converter = IdentityName.class,
            description =
                    "How a row with both a time and an id is recognised: timed as over the native protocol, or keyed as over HTTP. Default: timed.")
    IdentityKind identity = IdentityKind.TIMED;

    @Option(
            names = "--time-format",
            paramLabel = "FORMAT",
            description =
                    "seconds, millis, micros or nanos since 1970, serial for a spreadsheet's days,%nor a pattern such as 'dd.MM.yyyy HH:mm:ss'."
                            + " Default: RFC 3339 or millis.")
    @Nullable
    String timeFormat;

    @Option(names = "--time-zone", paramLabel = "ZONE", description = "Of times that name none, such as Europe/Berlin.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--repeated-hour",
            paramLabel = "reject|order",
            converter = RepeatedHourName.class,
            description = "For times that clocks showed twice: order goes by the order of rows. Default: reject.")
    RepeatedHourRule repeatedHour = RepeatedHourRule.REJECT;

    @Option(names = "--decimal-comma", description = "Read 1.204,5 as the number 1204.5.")
    boolean decimalComma;

    @Option(names = "--text-columns", split = ",", paramLabel = "NAME", description = "Keep these as they are written.")
    List<String> text = new ArrayList<>();

    Columns columns() {
        return new Columns(
                devices(),
                new TimeColumns(time, new TimeFormat(timeFormat, zone, "--"), repeatedHour == RepeatedHourRule.ORDER),
                messageId == null ? Columns.MESSAGE_ID : Names.of(messageId),
                identity,
                Names.of(text),
                decimalComma);
    }

    private DeviceColumns devices() {
        if (Collections.frequency(List.of(device != null, onlyDevice != null, devicePerColumn), true) > 1) {
            throw new IllegalArgumentException("give only one of --device-column, --device and --device-per-column");
        }
        if (onlyDevice != null) {
            return new DeviceColumns.None(DeviceId.of(onlyDevice));
        }
        return devicePerColumn
                ? new DeviceColumns.OnePerDevice()
                : new DeviceColumns.Named(device == null ? DeviceColumns.USUAL : Names.of(device));
    }

    /** Returns the columns beside the device's and the time's that were asked for by name, and so must be there. */
    List<String> named() {
        return Stream.concat(text.stream(), Stream.ofNullable(messageId)).toList();
    }

    enum RepeatedHourRule {
        REJECT,
        ORDER
    }

    static final class RepeatedHourName implements ITypeConverter<RepeatedHourRule> {
        @Override
        public RepeatedHourRule convert(String text) {
            return Values.choice(RepeatedHourRule.class, text);
        }
    }

    static final class IdentityName implements ITypeConverter<IdentityKind> {
        @Override
        public IdentityKind convert(String text) {
            IdentityKind kind = Values.choice(IdentityKind.class, text);
            if (kind == IdentityKind.NONE) {
                throw new TypeConversionException("use timed or keyed");
            }
            return kind;
        }
    }
}
