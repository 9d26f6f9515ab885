package dev.weir.adapters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * One script that changes the schema, such as {@code migration/sqlite/store/V2__store.sql}.
 *
 * @param sql with the table prefix filled in
 * @param checksum Flyway's, of the script as it is written
 */
record Migration(int version, String file, String sql, int checksum) {
    // Resources cannot be listed in each kind of jar, so each name is tried.
    private static final int MAX_VERSION = 99;

    /** A semicolon ends a statement, unless it is in a comment, a string or a function's body. */
    private static final Pattern STATEMENT =
            Pattern.compile("(?:--[^\\n]*+|'[^']*+'|\\$\\$.*?\\$\\$|[^;])++(?:;|\\z)", Pattern.DOTALL);

    private static final Pattern CREATED =
            Pattern.compile("CREATE (?:OR REPLACE )?(?:TABLE|VIEW) (?:IF NOT EXISTS )?(\\w+)");

    /** Returns them in order. An engine that Weir took up later begins at a later version. */
    static List<Migration> all(String engine, String part, String tablePrefix) {
        return IntStream.rangeClosed(1, MAX_VERSION)
                .mapToObj(version -> find(engine, part, version, tablePrefix))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Migration> find(String engine, String part, int version, String tablePrefix) {
        String file = "V" + version + "__" + part + ".sql";
        try (InputStream in = Migration.class.getResourceAsStream("migration/" + engine + "/" + part + "/" + file)) {
            if (in == null) {
                return Optional.empty();
            }
            String script = new String(in.readAllBytes(), UTF_8);
            return Optional.of(
                    new Migration(version, file, script.replace("${prefix}", tablePrefix), checksumOf(script)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int checksumOf(String script) {
        var crc = new CRC32();
        script.lines().forEach(line -> crc.update(line.getBytes(UTF_8)));
        return (int) crc.getValue();
    }

    static List<String> statementsOf(String sql) {
        return STATEMENT.matcher(sql.strip()).results().map(MatchResult::group).toList();
    }

    /** Returns the names of the tables and views that it creates. */
    Stream<String> creates() {
        return CREATED.matcher(sql).results().map(match -> match.group(1));
    }
}
