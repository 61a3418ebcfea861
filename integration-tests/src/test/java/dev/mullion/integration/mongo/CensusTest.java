package dev.mullion.integration.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.document.Census;
import dev.mullion.connectors.document.Observed;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import java.math.BigDecimal;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CensusTest {
    @Test
    void numbersWidenAndStayExactWhereTheyFit() {
        Census field = new Census().field("x");
        field.addInteger(3, 1);
        assertThat(field.type()).isEqualTo(Types.BIGINT);
        field.addDecimal(1, 2, 1);
        assertThat(field.type()).isEqualTo(Types.decimal(18, 2));
        field.addDecimal(10, 18, 1);
        assertThat(field.type()).isEqualTo(Types.decimal(38, 18));
        field.addInteger(21, 1);
        assertThat(field.type()).isEqualTo(Types.DOUBLE);
    }

    @Test
    void aNestedNumberIsNeverRounded() {
        Census field = new Census().field("o").field("x");
        field.addDecimal(13, 2, 1);
        assertThat(field.type()).isEqualTo(Types.decimal(18, 2));
        field.addDecimal(20, 2, 1);
        field.note(new BigDecimal("12345678901234567890.12"));
        assertThat(field.type()).isEqualTo(Types.decimal(38, 2));
        field.add(Observed.DOUBLE);
        assertThat(field.type()).isEqualTo(Types.JSON);
    }

    @Test
    void theCommonestFamilyWins() {
        Census field = new Census().field("x");
        field.add(Observed.TEXT, 3);
        field.add(Observed.INTEGER, 2);
        assertThat(field.type()).isEqualTo(Types.TEXT);
        field.add(Observed.DOUBLE, 1);
        assertThat(field.type()).isEqualTo(Types.DOUBLE);
        assertThat(field.strays()).isEqualTo(3);
    }

    @Test
    void refusesDocumentsPastTheLimits() {
        Census wide = new Census();
        IntStream.range(0, Census.MAX_FIELDS).forEach(index -> wide.field("f" + index));
        assertThatThrownBy(() -> wide.field("more")).hasMessageContaining("more than 4096 different fields");
        Census deepest = Stream.iterate(new Census(), place -> place.field("a"))
                .skip(Census.MAX_DEPTH)
                .findFirst()
                .orElseThrow();
        assertThatThrownBy(deepest::element).hasMessageContaining("more than 100 levels");
    }

    @Test
    void anObjectWithTooManyFieldsHasNoShape() {
        Census map = new Census().field("o");
        map.add(Observed.OBJECT);
        IntStream.range(0, Census.MAX_NESTED_FIELDS).forEach(index -> map.field("f" + index));
        assertThat(Kind.of(map.type())).isEqualTo(Kind.ROW);
        map.field("more");
        assertThat(map.type()).isEqualTo(Types.JSON);
    }
}
