package dev.mullion.engine.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Things that DuckDB's driver can do but does not offer. Tests fail if a new driver renames any. */
public final class DuckDbInternals {
    private static final Field CONNECTION_LOCK = field(DuckDBConnection.class, "connRefLock");
    private static final Field READABLE_DATA = field(DuckDBReadableVector.class, "data");
    private static final Field WRITABLE_DATA = field(DuckDBWritableVector.class, "data");
    private static final Field WRITABLE_VALIDITY = field(DuckDBWritableVector.class, "validity");
    private static final Field WRITABLE_HANDLE = field(DuckDBWritableVector.class, "vectorRef");
    private static final Method INTERRUPT = method(DuckDBConnection.class, "interrupt");
    private static final Method CHECK_ERROR = method(DuckDBChunkedResult.class, "checkError");
    private static final Method GET_TEXT =
            method(DuckDBBindings.class, "duckdb_vector_get_string", ByteBuffer.class, long.class);
    private static final Method SET_TEXTS = method(
            DuckDBBindings.class,
            "duckdb_vector_assign_string_elements",
            ByteBuffer.class,
            long.class,
            byte[].class,
            long[].class,
            int.class);

    private DuckDbInternals() {}

    /** Stops whatever the connection is running. The driver's cancel does nothing once a result streams. */
    public static void interrupt(Connection connection) {
        try {
            DuckDBConnection own = connection.unwrap(DuckDBConnection.class);
            // The driver refuses a caller that does not hold this.
            Lock lock = (Lock) get(CONNECTION_LOCK, own);
            lock.lock();
            try {
                call(INTERRUPT, own);
            } finally {
                lock.unlock();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException("could not interrupt DuckDB", failure);
        }
    }

    /** Moves to the next chunk. The driver's own method takes an error in mid-stream for the end of the rows. */
    static boolean nextChunk(DuckDBChunkedResult result) throws SQLException {
        if (result.nextChunk()) {
            return true;
        }
        call(CHECK_ERROR, result);
        return false;
    }

    /** A vector's values, as DuckDB's C interface lays them out. The driver's getters make an object of most. */
    static ByteBuffer data(DuckDBReadableVector vector) {
        return (ByteBuffer) get(READABLE_DATA, vector);
    }

    static ByteBuffer data(DuckDBWritableVector vector) {
        return (ByteBuffer) get(WRITABLE_DATA, vector);
    }

    /** Says which rows are not NULL, a bit for each. */
    static void setPresent(DuckDBWritableVector vector, long[] bits) {
        ((ByteBuffer) get(WRITABLE_VALIDITY, vector)).asLongBuffer().put(bits);
    }

    /** The UTF-8 of a value that is not NULL, in the {@link #data} of a text vector. */
    static byte[] text(ByteBuffer data, int row) {
        try {
            return (byte[]) call(GET_TEXT, null, data, (long) row);
        } catch (SQLException failure) {
            throw new IllegalStateException("could not read text from DuckDB", failure);
        }
    }

    /** Fills a text vector with values that lie one after another. The length of a NULL is -1. */
    static void setTexts(DuckDBWritableVector vector, byte[] utf8, int used, long[] lengths) {
        try {
            call(SET_TEXTS, null, get(WRITABLE_HANDLE, vector), 0L, utf8, lengths, used);
        } catch (SQLException failure) {
            throw new IllegalStateException("could not give text to DuckDB", failure);
        }
    }

    private static Object get(Field field, Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException closed) {
            throw missing(field.getName(), closed);
        }
    }

    private static Object call(Method method, @Nullable Object target, Object... arguments) throws SQLException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() instanceof SQLException failure ? failure : new SQLException(thrown.getCause());
        } catch (IllegalAccessException closed) {
            throw missing(method.getName(), closed);
        }
    }

    private static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException absent) {
            throw missing(name, absent);
        }
    }

    private static Method method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            Method method = owner.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException absent) {
            throw missing(name, absent);
        }
    }

    private static LinkageError missing(String name, ReflectiveOperationException cause) {
        return new LinkageError("this DuckDB driver has no " + name, cause);
    }
}
