package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.Kind;

/** Translates what follows LIMIT, OFFSET and FETCH. */
record RowCounts(LexemeCursor in, Tokens out) {
    void after(Lexeme keyword, BracketLevel level) {
        if (keyword.is("FETCH")) {
            fetch(level);
        } else if (keyword.is("LIMIT") && in.at("ALL")) {
            out.addLast(in.next(), "ALL");
        } else {
            count();
            if (keyword.is("OFFSET") && !in.accept("ROWS")) {
                in.accept("ROW");
            }
        }
    }

    /** Translates the inside of JDBC's <code>{limit n [offset m]}</code>. */
    void escaped() {
        out.add(in.next(), "LIMIT");
        count();
        if (in.at("OFFSET")) {
            out.add(in.next(), "OFFSET");
            count();
        }
        in.expectEnd("'}'");
    }

    private void fetch(BracketLevel level) {
        if (!in.accept("FIRST")) {
            in.expect("NEXT", "FIRST or NEXT");
        }
        out.add(in.previous(), "NEXT");
        if (in.at("ROW") || in.at("ROWS")) {
            out.number(in.peek(), "1");
        } else {
            count();
        }
        if (!in.accept("ROW")) {
            in.expect("ROWS", "ROWS");
        }
        if (in.accept("WITH", "TIES")) {
            if (level.orderStart < 0) {
                throw in.previous().error(ErrorCode.SYNTAX, "WITH TIES needs an ORDER BY");
            }
            out.insert(level.orderStart, at -> {
                out.marked(at, _none -> new Extension.WithTies(), () -> {});
                out.add(at, ",");
            });
        } else {
            in.expect("ONLY", "ONLY or WITH TIES");
        }
        out.add(in.previous(), "ROWS", "ONLY");
    }

    /** Drivers put a count in parentheses, and cast it to an integer. */
    void count() {
        if (in.at("(")) {
            LexemeCursor inside = in.enter();
            new RowCounts(inside, out).count();
            inside.expectEnd("')'");
            return;
        }
        Lexeme count = in.next();
        if (count.is("?")) {
            out.add(count, "?");
        } else if (count.isWholeNumber()
                || (count.type() == Lexeme.Type.TEXT && count.text().matches("\\d{1,18}"))) {
            out.number(count, count.text());
        } else {
            throw count.insteadOf("a whole number or ?");
        }
        if (in.accept("::") && !Kind.of(WrittenType.read(in).type()).isInteger()) {
            throw in.previous().insteadOf("an integer type");
        }
    }
}
