package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Writes with plain INSERT and DELETE. The marks are rows of a table in the target's schema. */
final class JdbcSink implements Sink {
    private final WritableDatabase database;
    private final Dialect dialect;
    private final SinkCells cells;

    JdbcSink(WritableDatabase database) {
        this.database = database;
        this.dialect = database.dialect();
        this.cells = new SinkCells(database);
    }

    @Override
    public boolean prepare(Sink.Target target) {
        Optional<SourceTable> found = database.source()
                .schema(Inquiry.anew(new QueryScope()))
                .schema(target.schema())
                .table(target.table());
        found.ifPresent(table -> target.columns().forEach(column -> checkFit(table, column)));
        boolean missing = found.isEmpty();
        String name = database.writing().nameType();
        try (WriteConnection loan = database.borrow()) {
            loan.update("CREATE TABLE IF NOT EXISTS " + marks(target) + " (target " + name + " NOT NULL,"
                    + " writer VARCHAR(64) NOT NULL, mark " + cells.typeName(Types.TEXT)
                    + ", PRIMARY KEY (target, writer))");
            loan.commit();
            if (missing) {
                loan.update("DELETE FROM " + marks(target) + " WHERE target = " + cells.text(target.table()));
                loan.update(target.columns().stream()
                        .map(column -> dialect.quote(column.name()) + " " + cells.typeName(column.type()))
                        .collect(Collectors.joining(", ", "CREATE TABLE " + table(target) + " (", ")")));
                loan.commit();
                database.source().refresh();
            }
        } catch (Refusal refusal) {
            throw ErrorCode.TYPE_MISMATCH.error("cannot make " + target.table() + ": " + refusal.reason());
        }
        return missing;
    }

    @Override
    public Write begin(Sink.Target target, String writer, QueryScope scope) {
        SourceTable table = database.source().schema(Inquiry.of(scope)).table(target.schema(), target.table());
        WriteConnection loan = database.loans().apply(scope);
        try {
            return new Transaction(target, table, writer, loan);
        } catch (RuntimeException failure) {
            loan.close();
            throw failure;
        }
    }

    @Override
    public void forget(Sink.Target target, String writer) {
        try (WriteConnection loan = database.borrow()) {
            loan.update("DELETE FROM " + marks(target) + ownRow(target, writer));
            loan.commit();
        }
    }

    private void checkFit(SourceTable table, Column written) {
        Column column = find(table, written.name());
        if (!cells.holds(column.type(), written.type())) {
            throw ErrorCode.TYPE_MISMATCH.error("column " + column.name() + " of " + table.source() + "." + table.name()
                    + " is " + Types.name(column.type()) + ", which does not hold " + Types.name(written.type()));
        }
    }

    private static Column find(SourceTable table, String name) {
        List<Column> found = new Name(name, false).matches(table.columns(), Column::name);
        if (found.size() != 1) {
            throw ErrorCode.TYPE_MISMATCH.error(table.source() + "." + table.name() + " has no column " + name);
        }
        return found.get(0);
    }

    private String table(Sink.Target target) {
        return dialect.tableName(target.schema(), target.table());
    }

    private String marks(Sink.Target target) {
        return dialect.tableName(target.schema(), WritableDatabase.MARKS);
    }

    private String ownRow(Sink.Target target, String writer) {
        return " WHERE target = " + cells.text(target.table()) + " AND writer = " + cells.text(writer);
    }

    private final class Transaction implements Write {
        private final Sink.Target target;
        private final SourceTable table;
        private final String writer;
        private final WriteConnection loan;
        private final SecondDigits secondDigits;
        private final Optional<String> mark;

        Transaction(Sink.Target target, SourceTable table, String writer, WriteConnection loan) {
            this.target = target;
            this.table = table;
            this.writer = writer;
            this.loan = loan;
            this.secondDigits = new SecondDigits(cells, target, loan);
            // Taking the row's lock waits for a commit that a killed process had already sent.
            if (loan.update("UPDATE " + marks(target) + " SET mark = mark" + ownRow(target, writer)) == 0) {
                loan.update("INSERT INTO " + marks(target) + " (target, writer) VALUES (" + cells.text(target.table())
                        + ", " + cells.text(writer) + ")");
            }
            String query =
                    "SELECT mark FROM " + marks(target) + " WHERE target = ? AND writer = ? AND mark IS NOT NULL";
            mark = loan.ask(query, target.table(), writer).stream()
                    .map(row -> row.get(0))
                    .findFirst();
        }

        @Override
        public Optional<String> mark() {
            return mark;
        }

        @Override
        public void delete(String column, @Nullable Object from, @Nullable Object to) {
            RelDataType type = Each.first(target.columns(), each -> each.name().equals(column))
                    .orElseThrow()
                    .type();
            String name = quoted(column);
            loan.update("DELETE FROM " + table(target) + " WHERE " + name + " IS NOT NULL"
                    + (from == null ? "" : " AND " + name + " >= " + cells.literal(from, type))
                    + (to == null ? "" : " AND " + name + " < " + cells.literal(to, type)));
        }

        @Override
        public void deleteNulls(String column) {
            loan.update("DELETE FROM " + table(target) + " WHERE " + quoted(column) + " IS NULL");
        }

        @Override
        public void deleteAll() {
            loan.update("DELETE FROM " + table(target));
        }

        @Override
        public void insert(Batch rows) {
            List<Column> stored = Each.map(target.columns(), column -> find(table, column.name()));
            secondDigits.check(stored, rows);
            // An average or a quotient is rounded in any case.
            cells.requireDigits(stored, rows, type -> Types.scale(type) < Types.USUAL_SCALE);
            cells.insert(loan, table(target), stored, Each.map(target.columns(), Column::type), rows);
        }

        @Override
        public void commit(String next) {
            loan.update("UPDATE " + marks(target) + " SET mark = " + cells.text(next) + ownRow(target, writer));
            loan.commit();
        }

        @Override
        public void close() {
            loan.close();
        }

        private String quoted(String column) {
            return dialect.quote(find(table, column).name());
        }
    }
}
