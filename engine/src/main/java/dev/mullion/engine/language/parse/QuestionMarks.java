package dev.mullion.engine.language.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells a parameter from JSON's operator {@code ?}, which stands between two operands, or is doubled as JDBC asks. */
final class QuestionMarks {
    private static final Set<String> BEFORE_VALUE = Tokens.words(
            "ALL BY QUALIFY ILIKE ESCAPE SYMMETRIC ASYMMETRIC TO ZONE LIMIT OFFSET FIRST NEXT ROWS RANGE GROUPS INTERVAL FOR PLACING BOTH LEADING TRAILING VALUES PER DEFAULT");

    private QuestionMarks() {}

    /** The lexemes, with the key {@code ??} for each operator. */
    static List<Lexeme> toldApart(List<Lexeme> written) {
        List<Lexeme> lexemes = new ArrayList<>(written);
        for (int index = 1; index < lexemes.size() - 1; index++) {
            Lexeme mark = lexemes.get(index);
            if (mark.is("?")
                    && !mark.isNumberedParameter()
                    && endsOperand(lexemes.get(index - 1))
                    && OperandTranslation.startsOperand(lexemes.get(index + 1))) {
                lexemes.set(
                        index, new Lexeme(mark.type(), mark.text(), "??", mark.start(), mark.end(), mark.position()));
            }
        }
        return lexemes;
    }

    private static boolean endsOperand(Lexeme lexeme) {
        return switch (lexeme.type()) {
            case WORD ->
                !Keywords.RESERVED.contains(lexeme.key())
                        && !BEFORE_VALUE.contains(lexeme.key())
                        && !AlgebraParser.isOperator(lexeme);
            case SYMBOL -> lexeme.is(")") || lexeme.is("]") || lexeme.isNumberedParameter();
            case TEXT, BACKTICKED, DOUBLE_QUOTED -> true;
            case NUMBER, BINARY, TABLE, END -> false;
        };
    }
}
