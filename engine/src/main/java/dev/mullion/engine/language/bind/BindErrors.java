package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.parse.Syntax;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/** Gives failures their place in the script. The innermost place wins. */
final class BindErrors {
    private BindErrors() {}

    static MullionException at(SqlNode node, ErrorCode code, String detail) {
        return code.error(detail, Syntax.position(node));
    }

    static MullionException unsupported(SqlNode node, String what) {
        return at(node, ErrorCode.UNSUPPORTED, what + " is not supported");
    }

    static <T> T placed(SqlNode node, Supplier<T> step) {
        return placed(Syntax.position(node), step);
    }

    static <T> T placed(Position position, Supplier<T> step) {
        try {
            return step.get();
        } catch (MullionException failure) {
            throw failure.at(position);
        }
    }

    /** Such as {@code 1 column} or {@code 2 columns}. */
    static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
