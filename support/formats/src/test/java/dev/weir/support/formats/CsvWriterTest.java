package dev.weir.support.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvWriterTest {
    private final StringWriter text = new StringWriter();

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "-A1", "'-1", "@a", " =1", "\tx", "＝1", "'=1"})
    void aFormulaGetsAnApostropheThatUnguardingRemoves(String formula) throws IOException {
        CsvWriter csv = CsvWriter.quotingAll(text, ';');
        csv.writeRow(List.of(formula, "'plain"));
        csv.flush();

        assertThat(text).hasToString("\"'" + formula + "\";\"'plain\"\n");
        assertThat(CsvWriter.unguard("'" + formula)).isEqualTo(formula);
        assertThat(CsvWriter.unguard("'plain")).isEqualTo("'plain");
    }

    @Test
    void aNegativeNumberStaysANumber() throws IOException {
        CsvWriter csv = CsvWriter.to(text);
        csv.writeRow(List.of("-1", "-0.50", "-1e-7"));
        csv.flush();

        assertThat(text).hasToString("-1,-0.50,-1e-7\n");
        assertThat(CsvWriter.unguard("'-1")).as("as Weir 0.1.0 wrote it").isEqualTo("-1");
    }

    @Test
    void aCellWithASemicolonIsQuoted() throws IOException {
        CsvWriter csv = CsvWriter.to(text);
        csv.writeRow(List.of("a;=A1", "b"));
        csv.flush();

        assertThat(text).hasToString("\"a;=A1\",b\n");
    }

    @Test
    void plainCellsNeedNoQuotes() throws IOException {
        CsvWriter csv = CsvWriter.to(text);
        csv.writeRow(List.of("meter", "a,b"));
        csv.flush();

        assertThat(text).hasToString("meter,\"a,b\"\n");
    }
}
