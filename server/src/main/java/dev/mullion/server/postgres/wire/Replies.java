package dev.mullion.server.postgres.wire;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.value.PostgreSqlType;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import org.apache.calcite.rel.type.RelDataType;

/** The server's messages, but for those that carry rows. */
public record Replies(Output out) {
    /** A message that has only its type. */
    public enum Bare {
        PARSED('1'),
        BOUND('2'),
        CLOSED('3'),
        NO_DATA('n'),
        SUSPENDED('s'),
        EMPTY_QUERY('I');

        private final char type;

        Bare(char type) {
            this.type = type;
        }
    }

    /** A step of a login. */
    public enum Authentication {
        OK(0),
        CLEAR_PASSWORD(3),
        SASL(10),
        SASL_CONTINUE(11),
        SASL_FINAL(12);

        private final int code;

        Authentication(int code) {
            this.code = code;
        }
    }

    /** The failure of a statement whose columns are not those described. Drivers know it by its routine, and prepare again. */
    public static final String CHANGED_COLUMNS = "cached plan must not change result type";

    /** Where PostgreSQL's state is not the one that JDBC's clients are given. */
    private static final Map<ErrorCode, String> STATES = Map.of(
            ErrorCode.INVALID_VALUE, "22P02",
            ErrorCode.INVALID_PARAMETER, "42P02",
            // A pool would take the class 08 to be about its own connection, and drop that.
            ErrorCode.SOURCE_UNREACHABLE, "HV00N");

    public void send(Bare message) {
        out.begin(message.type).end();
    }

    public void authentication(Authentication step, String data) {
        out.begin('R').int32(step.code).text(data).end();
    }

    /** Says that only version 3.0 is spoken, and none of these extensions. */
    public void negotiation(int version, List<String> extensions) {
        out.begin('v').int32(version).int32(extensions.size());
        extensions.forEach(out::field);
        out.end();
    }

    public void key(int processId, int secret) {
        out.begin('K').int32(processId).int32(secret).end();
    }

    public void setting(String name, String value) {
        out.begin('S').field(name).field(value).end();
    }

    public void ready(char transactionStatus) {
        out.begin('Z').put(transactionStatus).end();
    }

    public void complete(String tag) {
        out.begin('C').field(tag).end();
    }

    public void parameters(List<Integer> oids) {
        out.begin('t').int16(oids.size());
        oids.forEach(out::int32);
        out.end();
    }

    public void columns(List<ResultColumn> columns, IntPredicate binary) {
        out.begin('T').int16(columns.size());
        for (int column = 0; column < columns.size(); column++) {
            RelDataType type = columns.get(column).type();
            out.field(columns.get(column).label())
                    .int32(0)
                    .int16(0)
                    .int32(PostgreSqlType.oidOf(type))
                    .int16(
                            PostgreSqlType.isArray(type)
                                    ? -1
                                    : PostgreSqlType.of(type).length())
                    .int32(modifierOf(columns.get(column)))
                    .int16(binary.test(column) ? 1 : 0);
        }
        out.end();
    }

    /** Drivers round to the scale that they were told, and keep it for later runs, so only one that cannot change is told. */
    public static int modifierOf(ResultColumn column) {
        return column.fixedDigits() ? PostgreSqlType.modifierOf(column.type()) : -1;
    }

    /** The severity is WARNING or NOTICE. */
    public void notice(String severity, String sqlState, String text) {
        report('N', severity, sqlState, text).put(0).end();
    }

    /**
     * Reports a failure.
     *
     * @param place from its line and column to its character in the text that the client sent, from 1; 0 for none
     */
    public void error(Throwable thrown, boolean fatal, ToIntFunction<Position> place) {
        String severity = fatal ? "FATAL" : "ERROR";
        if (thrown instanceof WireError error) {
            report('E', severity, error.sqlState(), String.valueOf(error.getMessage()));
            if (CHANGED_COLUMNS.equals(error.getMessage())) {
                out.put('R').field("RevalidateCachedQuery");
            }
        } else {
            MullionException failure = MullionException.of(thrown);
            report(
                    'E',
                    severity,
                    STATES.getOrDefault(failure.code(), failure.code().sqlState()),
                    "[" + failure.code() + "] " + failure.detail());
            failure.position()
                    .map(place::applyAsInt)
                    .filter(character -> character > 0)
                    .ifPresent(character -> out.put('P').field(character.toString()));
        }
        out.put(0).end();
    }

    private Output report(char type, String severity, String sqlState, String text) {
        return out.begin(type)
                .put('S')
                .field(severity)
                .put('V')
                .field(severity)
                .put('C')
                .field(sqlState)
                .put('M')
                .field(text);
    }
}
