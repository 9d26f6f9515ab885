package dev.weir.adapters.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;

/** What IDEs read to complete and explain the properties. */
class MetadataTest {

    @Test
    void eachPropertyIsDescribed() throws IOException {
        URL starter = WeirProperties.class.getProtectionDomain().getCodeSource().getLocation();
        try (var jar = new URLClassLoader(new URL[] {starter}, null);
                InputStream file = jar.getResourceAsStream("META-INF/spring-configuration-metadata.json")) {
            JsonNode properties = new ObjectMapper().readTree(file).get("properties");

            assertThat(properties.findValuesAsText("name")).contains("weir.table-prefix", "weir.mqtt.port");
            assertThat(properties).allMatch(property -> property.hasNonNull("description"));
        }
    }
}
