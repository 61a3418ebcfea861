package dev.mullion.engine.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Objects;

/**
 * Where a session looks for a table whose name is not written in full: JDBC's default catalog and schema, and PostgreSQL's
 * database and search path.
 *
 * @param source empty for none, when a bare name is looked for in every source
 * @param schema empty for the source's own default
 * @param database empty unless the client speaks PostgreSQL's protocol
 * @param path names of schemas, with commas between
 */
public record DefaultSchema(String source, String schema, String database, String path) {
    /** A rollup that the store has kept since format 1 has neither of the last two. */
    public DefaultSchema {
        database = Objects.requireNonNullElse(database, "");
        path = Objects.requireNonNullElse(path, USUAL_PATH);
    }

    /** The database in which each source is a schema. */
    public static final String WHOLE = "mullion";

    /** In a path, unless there is a schema of this name, it stands for where a name is looked for when there is no path. */
    public static final String PUBLIC = "public";

    public static final String USUAL_PATH = "\"$user\", " + PUBLIC;
    /** Over PostgreSQL's protocol, where a bare name is looked for when no configured source has it. */
    public static final List<String> SEARCHED_LAST = List.of(Catalog.VIEWS, Catalog.LOCAL);

    public static final DefaultSchema NONE = new DefaultSchema("", "", "", USUAL_PATH);

    public boolean hasOwnPath() {
        return !path.equals(USUAL_PATH);
    }

    /** The schemas of the path, in order. */
    public List<Name> searched() {
        return Splitter.on(',')
                .trimResults(CharMatcher.anyOf(" \t\"'"))
                .omitEmptyStrings()
                .splitToStream(path)
                .filter(name -> !name.equals("$user"))
                .map(name -> new Name(name, false))
                .toList();
    }
}
