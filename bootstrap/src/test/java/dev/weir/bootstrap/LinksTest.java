package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinksTest {
    private static final String LOCAL_LINK = "]\\((?!\\w+:)([^)\\s]+)\\)";

    @Test
    void eachLinkInTheManualLeadsToAFileAndAHeading() throws IOException {
        var broken = new ArrayList<String>();
        for (Page page : Page.all()) {
            page.inProse(LOCAL_LINK).stream()
                    .filter(link -> !resolves(page, link))
                    .forEach(link -> broken.add(page + ": " + link));
        }

        assertThat(broken).isEmpty();
    }

    @Test
    void aWrongFileOrHeadingIsNoticed() {
        var page = new Page("docs/cli.md");

        assertThat(page.inProse(LOCAL_LINK)).contains("#import", "http-api.md#quarantine");
        assertThat(List.of("#imports", "feed.md", "feeds.md#token")).noneMatch(link -> resolves(page, link));
    }

    private static boolean resolves(Page from, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || new Page(target.toString()).anchors().contains(parts[1]));
    }
}
