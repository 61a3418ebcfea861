package dev.mullion.engine.language.parse;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * A function that carries an extension through Calcite's grammar. The meaning is held by the operator because the
 * parser copies a call, but not its operator, when it drops parentheses. The name tells two markers apart when trees
 * are compared.
 */
abstract sealed class ExtensionMarker extends SqlFunction {
    private ExtensionMarker(String name) {
        super(name, SqlKind.OTHER, null, null, null, SqlFunctionCategory.SYSTEM);
    }

    /** Stands as {@code marker(operands)}. */
    static final class Prefix extends ExtensionMarker {
        private final Function<List<SqlNode>, Extension> reading;

        Prefix(String name, Function<List<SqlNode>, Extension> reading) {
            super(name);
            this.reading = reading;
        }

        Extension read(List<SqlNode> operands) {
            return reading.apply(operands);
        }
    }

    /** Stands as {@code operand[marker(others)]}, so that the grammar finds where the operand starts. */
    static final class Postfix extends ExtensionMarker {
        private final BiFunction<SqlNode, List<SqlNode>, Extension> reading;

        Postfix(String name, BiFunction<SqlNode, List<SqlNode>, Extension> reading) {
            super(name);
            this.reading = reading;
        }

        Extension read(SqlNode operand, List<SqlNode> others) {
            return reading.apply(operand, others);
        }
    }

    /** Stands as {@code left || marker() || right}. Its name is the operator's symbol. */
    static final class Infix extends ExtensionMarker {
        Infix(String symbol) {
            super(symbol);
        }
    }

    /** Stands as {@code VALUES marker()}, which the grammar takes wherever it takes a query. */
    static final class Embedded extends ExtensionMarker {
        private final Algebra algebra;
        private final int parameters;

        Embedded(Algebra algebra, int parameters) {
            super("query at " + algebra.position());
            this.algebra = algebra;
            this.parameters = parameters;
        }

        /** How many {@code ?} the algebra holds, which the grammar does not see. */
        int parameters() {
            return parameters;
        }

        Algebra algebra() {
            return algebra;
        }
    }
}
