package dev.weir.bootstrap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the manual, named by its path in the repository. */
record Page(String name) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)[^\\n]*\\n(.*?)^ *```$");

    static List<Page> all() throws IOException {
        try (Stream<Path> files = Stream.concat(Files.list(ROOT), Files.walk(ROOT.resolve("docs")))) {
            return files.map(file -> ROOT.relativize(file).toString())
                    .filter(name -> name.endsWith(".md"))
                    .sorted()
                    .map(Page::new)
                    .toList();
        }
    }

    Path file() {
        return ROOT.resolve(name);
    }

    String text() {
        try {
            return Files.readString(file());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the first group of each match outside the blocks of code. */
    List<String> inProse(String regex) {
        String prose = FENCE.matcher(text()).replaceAll("");
        return Pattern.compile(regex)
                .matcher(prose)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Returns them as GitHub makes them. */
    List<String> anchors() {
        return inProse("(?m)^#+ (.*)").stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    List<Block> blocks(String... languages) {
        String text = text();
        return FENCE.matcher(text)
                .results()
                .filter(fence -> List.of(languages).contains(fence.group(1)))
                .map(fence -> new Block(fence.group(1), fence.group(2), headingAbove(text, fence)))
                .toList();
    }

    private static String headingAbove(String text, MatchResult fence) {
        return Pattern.compile("(?m)^##+ (.*)")
                .matcher(text.substring(0, fence.start()))
                .results()
                .reduce((earlier, later) -> later)
                .map(heading -> heading.group(1))
                .orElse("");
    }

    @Override
    public String toString() {
        return name;
    }

    record Block(String language, String text, String heading) {}
}
