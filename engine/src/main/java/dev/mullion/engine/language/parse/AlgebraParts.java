package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Algebra.Item;
import dev.mullion.engine.language.parse.Algebra.Word;
import dev.mullion.engine.value.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Parses what stands between an operator of the algebra and its input: names, expressions, keys and lists of them. */
record AlgebraParts(LexemeCursor in) {
    static final Set<String> RESERVED = Tokens.words("ROLLING WINDOW");

    /** Reads a name, unquoted or in backticks. */
    Word word(String expected) {
        Lexeme name = in.peek();
        if (in.atOneOf(RESERVED)) {
            throw name.error(ErrorCode.SYNTAX, name.key() + " is reserved; as a name, write it in backticks");
        }
        if (name.type() != Lexeme.Type.WORD && name.type() != Lexeme.Type.BACKTICKED) {
            throw name.insteadOf(expected
                    + (name.type() == Lexeme.Type.DOUBLE_QUOTED ? " (the algebra quotes names with backticks)" : ""));
        }
        in.next();
        boolean quoted = name.type() == Lexeme.Type.BACKTICKED;
        return new Word(name.position(), new Name(quoted ? OperandTranslation.quotedName(name) : name.text(), quoted));
    }

    SqlNode count() {
        if (!in.at("?") && !in.peek().isWholeNumber()) {
            throw in.peek().insteadOf("a whole number or ?");
        }
        LexemeCursor start = in.copy();
        in.next();
        return SqlTranslation.expression(in.since(start));
    }

    List<Item> per() {
        return in.accept("PER") ? list(this::item) : List.of();
    }

    Item item() {
        Lexeme first = in.peek();
        SqlNode expression =
                in.at("*") ? SqlIdentifier.star(Syntax.place(in.next().position())) : SqlTranslation.expression(in);
        return new Item(expression, in.textSince(first), Optional.empty());
    }

    Item namedItem() {
        Item item = item();
        if (in.at("AS")) {
            throw in.peek().insteadOf("-> to name a result");
        }
        if (in.accept("->") || in.accept("→")) {
            return new Item(item.expression(), item.text(), Optional.of(word("a name")));
        }
        return item;
    }

    Algebra.Key key() {
        Item item = item();
        boolean descending = !in.accept("ASC") && in.accept("DESC");
        boolean nullsFirst = !in.accept("NULLS", "LAST") && in.accept("NULLS", "FIRST");
        return new Algebra.Key(item.expression(), item.text(), descending, nullsFirst);
    }

    <T> List<T> list(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (in.accept(","));
        return List.copyOf(elements);
    }
}
