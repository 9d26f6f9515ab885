package dev.weir.adapters.cli.options;

import dev.weir.adapters.cli.files.Format;
import dev.weir.application.Role;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.internal.Text;
import dev.weir.support.formats.Durations;
import dev.weir.support.formats.TimeFormat;
import dev.weir.support.formats.Times;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads settings as people write them. */
public final class Values {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,18}|\\d{1,3}([,_]\\d{3}){1,5}");

    private Values() {}

    public static void register(CommandLine line) {
        line.registerConverter(long.class, text -> number(text, Long.MAX_VALUE))
                .registerConverter(Long.class, text -> number(text, Long.MAX_VALUE))
                .registerConverter(int.class, text -> (int) number(text, Integer.MAX_VALUE))
                .registerConverter(Integer.class, text -> (int) number(text, Integer.MAX_VALUE))
                .registerConverter(Duration.class, Values::duration)
                .registerConverter(Character.class, Values::delimiter)
                .registerConverter(Charset.class, Values::encoding)
                .registerConverter(ZoneId.class, Values::zone)
                .registerConverter(Format.class, text -> choice(Format.class, text))
                .registerConverter(Port.class, Values::port)
                .registerConverter(Role.class, text -> choice(Role.class, text))
                .registerConverter(UnknownDevicePolicy.class, text -> choice(UnknownDevicePolicy.class, text));
    }

    public static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static long number(String text, long most) {
        String digits = text.strip();
        long value = WHOLE_NUMBER.matcher(digits).matches() ? Long.parseLong(digits.replaceAll("[,_]", "")) : -1;
        if (value < 0 || value > most) {
            String range = most == Long.MAX_VALUE ? "" : " from 0 to " + most;
            throw new TypeConversionException(Text.quote(text) + " is not a whole number" + range);
        }
        return value;
    }

    private static Port port(String text) {
        return text.strip().equalsIgnoreCase("off") ? Port.OFF : new Port((int) number(text, 65_535));
    }

    private static char delimiter(String text) {
        if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
            return '\t';
        }
        if (text.length() != 1 || "\"\r\n".contains(text)) {
            throw new TypeConversionException(Text.quote(text) + " is not a delimiter, such as ',', ';', '|' or tab");
        }
        return text.charAt(0);
    }

    private static Charset encoding(String text) {
        try {
            return Charset.forName(text.strip());
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(Text.quote(text) + " is not an encoding, such as windows-1252 or utf-16");
        }
    }

    private static ZoneId zone(String text) {
        return converted(Times::zone, text);
    }

    public static Duration duration(String text) {
        return converted(Durations::parse, text);
    }

    private static <T> T converted(Function<String, T> parser, String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    public static <E extends Enum<E>> E choice(Class<E> type, String text) {
        Map<String, E> choices = new LinkedHashMap<>();
        EnumSet.allOf(type).forEach(constant -> choices.put(nameOf(constant), constant));
        E chosen = choices.get(text.strip().toLowerCase(Locale.ROOT));
        if (chosen == null) {
            throw new TypeConversionException(
                    Text.quote(text) + " is not one of " + String.join(", ", choices.keySet()));
        }
        return chosen;
    }

    /** Reads a time as milliseconds since 1970. */
    public static final class Moment implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                return new TimeFormat(null, ZoneOffset.UTC, "--")
                        .read("the time", text)
                        .epochMs();
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(
                        Text.quote(text) + " is not a time, such as 2026-03-01, 2026-03-01T10:00:00Z or 1772359200000");
            }
        }
    }

    /** Refuses zero for a limit, which would refuse everything. */
    public static final class Positive implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            long value = number(text, Long.MAX_VALUE);
            if (value == 0) {
                throw new TypeConversionException("it must be at least 1");
            }
            return value;
        }
    }
}
