package dev.mullion.engine.source;

import java.util.List;

/** A second executor, which reads sources by itself. The plans in its convention have {@link Remote}s for leaves. */
public interface Cluster extends AutoCloseable {
    /** The name of its convention, which no source can have. */
    String NAME = "the cluster";

    SourceConvention convention();

    /** Under {@code executor = 'auto'}, the fewest rows that a part of a plan must read to be sent here. */
    long minRows();

    /** Whether it is configured to read the source of this name. Does no I/O. */
    boolean reaches(String source);

    /** Why it cannot read a source that it {@link #reaches}, or some parts of plans on it; none if it can. */
    List<String> lacks(Source source);

    SourceDescription describe();

    /** Forgets what it has learnt of its catalogs. */
    void refresh();

    @Override
    void close();
}
