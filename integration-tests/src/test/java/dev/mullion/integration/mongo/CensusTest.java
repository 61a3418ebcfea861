package dev.mullion.integration.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CensusTest {
    @Test
    void numbersWidenAndStayExactWhereTheyFit() {
        TypeCensus field = new TypeCensus().field("x");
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
        TypeCensus field = new TypeCensus().field("o").field("x");
        field.addDecimal(13, 2, 1);
        assertThat(field.type()).isEqualTo(Types.decimal(18, 2));
        field.addDecimal(20, 2, 1);
        field.note(new BigDecimal("12345678901234567890.12"));
        assertThat(field.type()).isEqualTo(Types.decimal(38, 2));
        field.add(ObservedType.DOUBLE);
        assertThat(field.type()).isEqualTo(Types.JSON);
    }

    @Test
    void theCommonestFamilyWins() {
        TypeCensus field = new TypeCensus().field("x");
        field.add(ObservedType.TEXT, 3);
        field.add(ObservedType.INTEGER, 2);
        assertThat(field.type()).isEqualTo(Types.TEXT);
        field.add(ObservedType.DOUBLE, 1);
        assertThat(field.type()).isEqualTo(Types.DOUBLE);
        assertThat(field.strays()).isEqualTo(3);
    }

    @Test
    void refusesDocumentsPastTheLimits() {
        TypeCensus wide = new TypeCensus();
        IntStream.range(0, TypeCensus.MAX_FIELDS).forEach(index -> wide.field("f" + index));
        assertThatThrownBy(() -> wide.field("more")).hasMessageContaining("more than 4096 different fields");
        TypeCensus deepest = Stream.iterate(new TypeCensus(), place -> place.field("a"))
                .skip(TypeCensus.MAX_DEPTH)
                .findFirst()
                .orElseThrow();
        assertThatThrownBy(deepest::element).hasMessageContaining("more than 100 levels");
    }

    @Test
    void anObjectWithTooManyFieldsHasNoShape() {
        TypeCensus map = new TypeCensus().field("o");
        map.add(ObservedType.OBJECT);
        IntStream.range(0, TypeCensus.MAX_NESTED_FIELDS).forEach(index -> map.field("f" + index));
        assertThat(Kind.of(map.type())).isEqualTo(Kind.ROW);
        map.field("more");
        assertThat(map.type()).isEqualTo(Types.JSON);
    }
}
