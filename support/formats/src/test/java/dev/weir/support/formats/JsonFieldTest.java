package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.support.formats.series.JsonField;
import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFieldTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kwh        | {"a":{"kwh":1},"kwh":12.50}     | 12.50
            kwh        | {"kwh":9007199254740993}        | 9007199254740993
            kwh        | {"kwh":1,"kwh":-2e3}            | -2E+3
            a/b~       | {"a":{"b~":1},"a/b~":2}         | 2
            /a~1b      | {"a":{"b":1},"a/b":2}           | 2
            /p/1/volts | {"p":[{"volts":1},{"volts":2}]} | 2
            /0         | {"0":7}                         | 7
            ''         | 21.5                            | 21.5
            """)
    void aNumberIsFoundByItsNameOrPointerWithEachDigit(String field, String payload, String number) {
        assertThat(JsonField.of(field).apply(payload.getBytes(UTF_8))).isEqualTo(new BigDecimal(number));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "5",
                "[1]",
                "{}",
                "{\"kwh\":\"1\"}",
                "{\"kwh\":true}",
                "{\"kwh\":null}",
                "{\"kwh\":[1]}",
                "{\"kwh\":NaN}",
                "{\"kwh\":1e99999999999}",
                "{\"kwh\":1,\"kwh\":null}",
                "{\"kwh\":1",
                "{\"kwh\":1,",
                "{\"kwh\":1}{}",
                "{\"kwh\":1}\0",
                "\0\0\0{"
            })
    void anythingElseGivesNull(String payload) {
        assertThat(JsonField.of("kwh").apply(payload.getBytes(UTF_8))).isNull();
    }
}
