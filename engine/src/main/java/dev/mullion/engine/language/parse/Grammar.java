package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.parse.Tokens.Placed;
import java.io.StringReader;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SimpleCharStream;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.validate.SqlAbstractConformance;

/** Calcite's generated parser, reading our tokens instead of its own lexer's. */
final class Grammar extends SqlParserImpl {
    private final Tokens tokens;

    private Grammar(Tokens tokens, int firstParameter) {
        super(new Feed(tokens.all()));
        this.tokens = tokens;
        this.nDynamicParams = firstParameter;
        setQuotedCasing(Casing.UNCHANGED);
        setUnquotedCasing(Casing.UNCHANGED);
        setIdentifierMaxLength(Integer.MAX_VALUE);
        setConformance(new Conformance());
    }

    static SqlNode query(Tokens tokens, int firstParameter) {
        Grammar grammar = new Grammar(tokens, firstParameter);
        return grammar.run(grammar::SqlQueryEof);
    }

    static SqlNode expression(Tokens tokens, int firstParameter) {
        Grammar grammar = new Grammar(tokens, firstParameter);
        return grammar.run(grammar::SqlExpressionEof);
    }

    private SqlNode run(Production production) {
        try {
            return production.parse();
        } catch (CalciteContextException refused) {
            String reason = String.valueOf(
                    Objects.requireNonNullElse(refused.getCause(), refused).getMessage());
            Position position = new Position(Math.max(1, refused.getPosLine()), Math.max(1, refused.getPosColumn()));
            throw ErrorCode.SYNTAX.error(plain(reason), position);
        } catch (ParseException | RuntimeException | AssertionError refused) {
            // Calcite's precedence parser reports operators that do not fit together by failing in these ways.
            throw unexpected();
        }
    }

    private MullionException unexpected() {
        if (!(token instanceof Placed last)) {
            return tokens.all().get(0).lexeme().insteadOf("an expression or a query");
        }
        return (getToken(1) instanceof Placed next ? next : last).lexeme().insteadOf(last.expectedNext());
    }

    private static String plain(String reason) {
        if (reason.startsWith("Non-query expression")) {
            return "expected a query, found an expression";
        }
        if (reason.startsWith("Query expression")) {
            return "a subquery here needs its own parentheses";
        }
        if (reason.startsWith("BETWEEN")) {
            return "BETWEEN needs AND and an upper bound";
        }
        if (reason.startsWith("Join expression")) {
            return "a join in parentheses cannot stand as a query; write SELECT * FROM before it";
        }
        return reason.lines().findFirst().orElse(reason);
    }

    /** Skips working out the tokens that could have come next, which is slow and never shown. */
    @Override
    public ParseException generateParseException() {
        return new ParseException();
    }

    @Override
    protected SqlCall createCall(
            SqlIdentifier name,
            SqlParserPos position,
            SqlFunctionCategory category,
            SqlLiteral quantifier,
            SqlNode[] operands) {
        if (!name.isSimple() || name.getComponentParserPosition(0).isQuoted()) {
            return super.createCall(name, position, category, quantifier, operands);
        }
        SqlCall call = tokens.call(name.getSimple())
                .map(marked -> marked.of(position, List.of(operands)))
                .orElseGet(() -> super.createCall(name, position, category, quantifier, operands));
        if (call.getOperator() instanceof ExtensionMarker.Embedded embedded) {
            nDynamicParams += embedded.parameters();
        }
        return call;
    }

    private interface Production {
        SqlNode parse() throws ParseException;
    }

    private static final class Feed extends SqlParserImplTokenManager {
        private final Iterator<Placed> tokens;

        Feed(List<Placed> tokens) {
            super(new SimpleCharStream(new StringReader(""), 1, 1, 1));
            this.tokens = tokens.iterator();
        }

        /** A new token's kind is the end of input. */
        @Override
        public Token getNextToken() {
            return tokens.hasNext() ? tokens.next() : new Token();
        }
    }

    private static final class Conformance extends SqlAbstractConformance {
        @Override
        public boolean isPercentRemainderAllowed() {
            return true;
        }

        @Override
        public boolean isLimitStartCountAllowed() {
            return true;
        }

        @Override
        public boolean isOffsetLimitAllowed() {
            return true;
        }

        @Override
        public boolean allowExplicitRowValueConstructor() {
            return true;
        }
    }
}
