package dev.mullion.engine.language.parse;

import java.util.Set;

/**
 * The operators of one expression, outside its brackets and CASEs.
 *
 * <p>For each LIKE and BETWEEN, Calcite's precedence parser goes over the rest of the expression in quadratic time. So
 * such a term between two ANDs or ORs is put in parentheses, which changes nothing else.
 */
final class OperatorChain {
    private static final Set<String> SLOW = Tokens.words("LIKE ILIKE BETWEEN SIMILAR ~ ~* !~ !~*");

    private int operators;
    private int slowInTerm;
    private int openBetweens;

    /** The first token after the last AND or OR; negative before there is one. */
    private int termStart = -1;

    /** Notes an operator that is about to be written. */
    void add(Lexeme operator, Tokens out) {
        ParserLimits.OPERATORS.check(++operators, operator.position());
        if (SLOW.contains(operator.key())) {
            ParserLimits.COMPARISONS.check(++slowInTerm, operator.position());
            openBetweens += operator.is("BETWEEN") ? 1 : 0;
        } else if (operator.is("AND") && openBetweens > 0) {
            openBetweens--;
        } else if (operator.is("AND") || operator.is("OR")) {
            if (slowInTerm > 0 && termStart >= 0 && out.afterOperand()) {
                out.enclose(termStart, operator);
            }
            slowInTerm = 0;
            termStart = out.size() + 1;
        }
    }
}
