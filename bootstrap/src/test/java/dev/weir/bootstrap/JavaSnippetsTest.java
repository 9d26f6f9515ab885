package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each Java block of the manual is quoted from an example, which has tests of its own, or else it must compile. */
class JavaSnippetsTest {
    private static final Pattern TYPE = Pattern.compile("(?m)^(public |final )*(class|record) ");
    private static final String COMMON =
            "java.io java.net java.nio java.nio.file java.time java.util java.util.concurrent";
    private static final String CORE =
            "dev.weir.application dev.weir.domain.device dev.weir.domain.message dev.weir.domain.reception";
    private static final String SERVER = CORE + " dev.weir.domain.feed dev.weir.adapters.jdbc dev.weir.adapters.http"
            + " dev.weir.adapters.feed dev.weir.support.http dev.weir.support.servlet io.undertow.server";

    // Pages that are not here are about the server. The clients reuse some of its names.
    private static final Map<String, String> PACKAGES = Map.ofEntries(
            Map.entry(
                    "docs/architecture-rules.md",
                    "dev.weir.testkit.architecture org.junit.jupiter.params org.junit.jupiter.params.provider"
                            + " com.tngtech.archunit.core.domain com.tngtech.archunit.core.importer com.tngtech.archunit.lang"
                            + " com.tngtech.archunit.junit"),
            Map.entry("docs/mqtt.md", "dev.weir.adapters.mqtt"),
            Map.entry("docs/plugging-in.md", "dev.weir.domain.storage"),
            Map.entry(
                    "docs/sources.md",
                    CORE + " dev.weir.domain.source dev.weir.support.formats.sources java.util.regex"),
            Map.entry("docs/bus.md", "dev.weir.adapters.zmq dev.weir.domain.bus"),
            Map.entry("docs/bus-clients.md", "dev.weir.client.bus"),
            Map.entry("docs/device-client.md", "dev.weir.client.device"),
            Map.entry("docs/feed-client.md", "dev.weir.client.feed"),
            Map.entry("docs/device-protocols.md", CORE + " dev.weir.adapters.tcp dev.weir.adapters.tcp.codec"),
            Map.entry("docs/history.md", CORE + " dev.weir.domain.reading dev.weir.support.formats.series"));

    /** What the prose takes the reader to have. */
    private static final String GIVEN = """
            dev.weir.application.Weir weir;
            dev.weir.domain.storage.Storage storage;
            dev.weir.domain.monitoring.Monitor myMetrics;
            javax.sql.DataSource dataSource;
            javax.net.ssl.SSLContext sslContext;
            io.undertow.server.HttpHandler otherRoutes;
            io.undertow.server.handlers.PathHandler paths, hostPaths;
            jakarta.servlet.ServletContext servletContext;
            String token, secret;
            """;

    @TempDir
    Path folder;

    @Test
    void eachBlockFitsTodaysApi() throws IOException {
        String examples = examples();
        var sources = new ArrayList<String>();
        for (Page page : Page.all()) {
            List<String> blocks = page.blocks("java").stream()
                    .map(Page.Block::text)
                    .filter(block -> !examples.contains(squeezed(block)))
                    .toList();
            if (!blocks.isEmpty()) {
                sources.add(source(page.name(), blocks));
            }
        }

        assertThat(sources).isNotEmpty();
        assertThat(errorsIn(sources)).isEmpty();
    }

    @Test
    void aMethodThatIsGoneIsNoticed() throws IOException {
        assertThat(errorsIn(List.of(source("README.md", List.of("weir.begin();")))))
                .contains("begin");
    }

    private String source(String page, List<String> blocks) throws IOException {
        String name = page.replaceAll("\\W", "_");
        var text = new StringBuilder("package com.acme.plugins;\nimport static java.nio.charset.StandardCharsets.*;\n");
        for (String used : (COMMON + " " + PACKAGES.getOrDefault(page, SERVER)).split(" ")) {
            text.append("import " + used + ".*;\n");
        }
        text.append("class " + name + " {\n" + GIVEN);
        for (int i = 0; i < blocks.size(); i++) {
            String block = blocks.get(i);
            text.append(
                    TYPE.matcher(block).find() ? block : "void block" + i + "() throws Exception {\n" + block + "}\n");
        }
        return Files.writeString(folder.resolve(name + ".java"), text + "}\n").toString();
    }

    private String errorsIn(List<String> sources) {
        var errors = new StringWriter();
        var javac = ToolProvider.getSystemJavaCompiler();
        // The snippets stand in the package of this example, whose classes they use.
        String example =
                Page.ROOT.resolve("docs/examples/plugging-in/src/main/java").toString();
        var options =
                List.of("-sourcepath", example, "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", folder.toString());
        boolean compiled = javac.getTask(
                        errors,
                        null,
                        null,
                        options,
                        null,
                        javac.getStandardFileManager(null, null, null).getJavaFileObjectsFromStrings(sources))
                .call();
        return compiled ? "" : errors.toString();
    }

    private static String examples() throws IOException {
        var all = new StringBuilder();
        try (Stream<Path> files = Files.walk(Page.ROOT.resolve("docs/examples"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".java")).toList()) {
                all.append(squeezed(Files.readString(file)));
            }
        }
        return all.toString();
    }

    private static String squeezed(String code) {
        return code.replaceAll("(?s)/\\*.*?\\*/|(?<!:)//[^\\n]*|\\s+", "");
    }
}
