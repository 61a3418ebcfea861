package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Faults;
import dev.mullion.plan.type.Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.Collation;
import org.sqlite.Function;
import org.sqlite.SQLiteConnection;
import org.sqlite.core.Codes;

/** Gives a connection the functions and the collation that the SQLite dialect's SQL calls. */
public final class SqliteFunctions {
    private static final int ANY_COUNT = -1;
    private static final Map<String, Operation> SCALARS = ScalarOperations.all();

    private SqliteFunctions() {}

    /** A function keeps the state of the call in progress, so each connection gets its own. */
    public static void register(Connection connection) throws SQLException {
        SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
        for (Map<String, Operation> family : List.of(ValueOperations.all(), SCALARS)) {
            for (Map.Entry<String, Operation> entry : family.entrySet()) {
                create(sqlite, entry.getKey(), new Bridge(entry.getValue()));
            }
        }
        for (Map.Entry<String, SqliteTotal> entry : SqliteTotal.all().entrySet()) {
            create(sqlite, entry.getKey(), new AggregateBridge(entry.getValue()));
        }
        Collation.create(sqlite, Sqlite.CODE_POINT_COLLATION, new Collation() {
            @Override
            protected int xCompare(String left, String right) {
                return Values.compare(left, right);
            }
        });
    }

    private static void create(Connection sqlite, String name, Function function) throws SQLException {
        Function.create(sqlite, Sqlite.FUNCTION_PREFIX + name, function, ANY_COUNT, Function.FLAG_DETERMINISTIC);
    }

    /**
     * The driver's calls for one function. They are protected, and an aggregate has a superclass of its own, so the two
     * bridges share their code through this.
     */
    private interface Driver {

        void give(@Nullable Object held) throws SQLException;

        void fail(String message) throws SQLException;

        default void answer(Supplier<@Nullable Object> computation) throws SQLException {
            try {
                Object value = computation.get();
                give(value == null ? null : SqliteEncoding.encode(value));
            } catch (SqliteOperands.NullOperand absent) {
                give(null);
            } catch (MullionException failure) {
                fail(Sqlite.message(Faults.found(failure)));
            }
        }
    }

    private static final class Bridge extends Function implements Driver {
        private final Operation operation;

        Bridge(Operation operation) {
            this.operation = operation;
        }

        @Override
        protected void xFunc() throws SQLException {
            SqliteOperands operands = new SqliteOperands(args(), this::operand);
            answer(() -> operation.apply(operands));
        }

        private @Nullable Object operand(int index) throws SQLException {
            return switch (value_type(index)) {
                case Codes.SQLITE_INTEGER -> value_long(index);
                case Codes.SQLITE_FLOAT -> value_double(index);
                case Codes.SQLITE_TEXT -> Objects.requireNonNullElse(value_text(index), "");
                case Codes.SQLITE_BLOB -> Objects.requireNonNullElse(value_blob(index), new byte[0]);
                default -> null;
            };
        }

        @Override
        public void give(@Nullable Object held) throws SQLException {
            if (held instanceof Long whole) {
                result(whole.longValue());
            } else if (held instanceof Double number) {
                result(number.doubleValue());
            } else if (held instanceof String text) {
                result(text);
            } else if (held instanceof byte[] bytes) {
                result(bytes);
            } else {
                result();
            }
        }

        @Override
        public void fail(String message) throws SQLException {
            error(message);
        }
    }

    /** The driver copies this for each group. The dialect sends no frame that would call xValue before xStep. */
    private static final class AggregateBridge extends Function.Window implements Driver {
        private SqliteTotal total;

        AggregateBridge(SqliteTotal empty) {
            this.total = empty;
        }

        @Override
        protected void xStep() throws SQLException {
            move(1);
        }

        @Override
        protected void xInverse() throws SQLException {
            move(-1);
        }

        @Override
        protected void xValue() throws SQLException {
            answer(total::result);
        }

        @Override
        protected void xFinal() throws SQLException {
            answer(total::result);
        }

        private void move(int sign) throws SQLException {
            if (value_type(0) != Codes.SQLITE_NULL) {
                total = total.with(new SqliteOperands(args(), this::operand), sign);
            }
        }

        private Object operand(int index) throws SQLException {
            return switch (value_type(index)) {
                case Codes.SQLITE_INTEGER -> value_long(index);
                case Codes.SQLITE_BLOB -> value_blob(index);
                case Codes.SQLITE_FLOAT -> value_double(index);
                default -> value_text(index);
            };
        }

        @Override
        public void give(@Nullable Object held) throws SQLException {
            if (held instanceof byte[] bytes) {
                result(bytes);
            } else if (held instanceof Double number) {
                result(number.doubleValue());
            } else if (held instanceof String text) {
                result(text);
            } else {
                result();
            }
        }

        @Override
        public void fail(String message) throws SQLException {
            error(message);
        }
    }
}
