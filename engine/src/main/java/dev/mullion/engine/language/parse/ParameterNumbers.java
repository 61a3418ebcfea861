package dev.mullion.engine.language.parse;

import com.google.common.primitives.Ints;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a script's parameters that are written {@code $1}, {@code $2}. A tree counts parameters as they come, so
 * one that is used twice is two there.
 *
 * @param uses for each use, its parameter from 0; none if the script has only {@code ?}
 */
public record ParameterNumbers(List<Integer> uses) {
    /** As many as PostgreSQL's protocol can count. */
    private static final int MOST = 65_535;

    public static ParameterNumbers of(String script) {
        List<Lexeme> marks = new ArrayList<>();
        for (Lexer lexer = new Lexer(script); script.indexOf('$') >= 0 && lexer.hasMore(); ) {
            QuestionMarks.toldApart(lexer.statement()).stream()
                    .filter(each -> each.is("?"))
                    .forEach(marks::add);
        }
        return new ParameterNumbers(
                marks.stream().noneMatch(Lexeme::isNumberedParameter)
                        ? List.of()
                        : marks.stream().map(ParameterNumbers::index).toList());
    }

    /** The greatest number that is used. */
    public int count() {
        return uses.stream().mapToInt(use -> use + 1).max().orElse(0);
    }

    /** From what there is for each parameter, what there is for each use. */
    public <T extends @Nullable Object> List<T> spread(List<T> given) {
        if (given.size() < count()) {
            throw ErrorCode.INVALID_PARAMETER.error("parameter $" + count() + " has no value");
        }
        return uses.isEmpty() ? given : uses.stream().map(given::get).toList();
    }

    /** From the type that each use asks for, that of each parameter: the first that is not text. */
    public List<RelDataType> gather(List<RelDataType> asked) {
        List<RelDataType> types = new ArrayList<>(Collections.nCopies(count(), Types.TEXT));
        for (int use = 0; use < Math.min(uses.size(), asked.size()); use++) {
            if (types.get(uses.get(use)).equals(Types.TEXT)) {
                types.set(uses.get(use), asked.get(use));
            }
        }
        return uses.isEmpty() ? asked : types;
    }

    private static int index(Lexeme mark) {
        if (!mark.isNumberedParameter()) {
            throw mark.error(
                    ErrorCode.INVALID_PARAMETER, "write every parameter as ? or every one with a number, as $1");
        }
        Integer number = Ints.tryParse(mark.text().substring(1));
        if (number == null || number < 1 || number > MOST) {
            throw mark.error(ErrorCode.INVALID_PARAMETER, "parameters are numbered from $1 to $" + MOST);
        }
        return number - 1;
    }
}
