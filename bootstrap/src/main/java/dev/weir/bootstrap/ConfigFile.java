package dev.weir.bootstrap;

import dev.weir.domain.text.Text;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code name = value} lines, in which a name may be written as a flag or as a variable. */
final class ConfigFile {
    private static final Pattern QUOTED = Pattern.compile("^([\"'])(.*)\\1$");

    private ConfigFile() {}

    /** Returns the values by flag. */
    static Map<String, String> read(Path file, Set<String> flags) throws IOException {
        var lines = new Properties();
        try {
            lines.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(file + " is not UTF-8 text", e);
        } catch (IOException e) {
            String cause = e instanceof FileSystemException ? Failures.describe(e) : file + ": " + e.getMessage();
            throw new IllegalArgumentException("--config: " + cause, e);
        }
        var values = new HashMap<String, String>();
        for (String name : lines.stringPropertyNames()) {
            String flag = "--" + name.toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^(--|weir-)", "");
            if (!flags.contains(flag)) {
                throw new IllegalArgumentException(file + ": there is no setting " + Text.quote(name));
            }
            values.put(flag, QUOTED.matcher(lines.getProperty(name).strip()).replaceFirst("$2"));
        }
        return values;
    }
}
