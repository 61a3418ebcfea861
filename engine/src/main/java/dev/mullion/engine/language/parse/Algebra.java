package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A relation written in the algebra. Its scalar expressions are SQL trees, to be read with {@link Syntax}. */
public sealed interface Algebra {
    /** Where the operator, or the name, stands. */
    Position position();

    record Reference(Position position, List<Name> name) implements Algebra {}

    /** An inline table, with the name of its definition if it has one. Values are of their kind's Java class. */
    record Table(
            Position position,
            String name,
            List<String> columns,
            List<RelDataType> types,
            List<List<@Nullable Object>> rows)
            implements Algebra {}

    record Filter(Position position, SqlNode condition, Algebra input) implements Algebra {}

    record Project(Position position, List<Item> items, Algebra input) implements Algebra {}

    record Rename(Position position, Optional<Name> relation, List<Renaming> columns, Algebra input)
            implements Algebra {}

    record Sort(Position position, List<Key> keys, Algebra input) implements Algebra {}

    /** The offset and the count are whole numbers or parameters. */
    record Limit(Position position, Optional<SqlNode> offset, SqlNode count, Algebra input) implements Algebra {}

    /** The items without an aggregate are the keys. */
    record Group(Position position, List<Item> items, Algebra input) implements Algebra {}

    record Distinct(Position position, Algebra input) implements Algebra {}

    record Unnest(Position position, List<Word> path, Optional<Word> ordinality, Algebra input) implements Algebra {}

    /** Without a condition, any join but a cross join is natural. */
    record Join(Position position, JoinKind kind, Algebra left, Algebra right, Optional<SqlNode> condition)
            implements Algebra {}

    record SetOperation(Position position, SetKind kind, Algebra left, Algebra right) implements Algebra {}

    record Top(Position position, SqlNode count, List<Key> sort, List<Item> per, Algebra input) implements Algebra {}

    /** A ranking or offset function; the call may be wrapped in IGNORE NULLS. */
    record Window(Position position, Item call, Over over, Algebra input) implements Algebra {}

    /** A rolling aggregate over so many rows, or over all rows so far; with FULL, only where the frame has that many. */
    record Rolling(
            Position position,
            SqlCall call,
            String callText,
            Optional<Long> rows,
            boolean full,
            Over over,
            Algebra input)
            implements Algebra {}

    /** The statistics of each partition's last so many rows, or of all its rows. */
    record Summary(Position position, Item value, Optional<Long> rows, List<Key> sort, List<Item> per, Algebra input)
            implements Algebra {}

    /** The function is AVG, SUM, MIN, MAX or COUNT. */
    record Downsample(
            Position position, Item time, SqlNode width, String function, List<Item> per, Fill fill, Algebra input)
            implements Algebra {}

    /** A call of SERIES or NATURALS. */
    record Generator(Position position, SqlNode call) implements Algebra {}

    /** An expression, its text as written, and the name given to it with an arrow. */
    record Item(SqlNode expression, String text, Optional<Word> name) {}

    record Key(SqlNode expression, String text, boolean descending, boolean nullsFirst) {}

    record Word(Position position, Name name) {}

    record Renaming(Word from, Word to) {}

    /** {@code SORT keys PER keys AS name}. */
    record Over(List<Key> sort, List<Item> per, Word name) {}

    /** What stands in a bucket that has no rows; with NONE, the bucket is left out. */
    enum Fill {
        NONE,
        ZERO,
        NULL
    }

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI,
        CROSS
    }

    enum SetKind {
        UNION,
        UNION_ALL,
        INTERSECT,
        EXCEPT
    }
}
