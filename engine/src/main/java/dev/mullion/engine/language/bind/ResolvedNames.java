package dev.mullion.engine.language.bind;

import dev.mullion.engine.value.Name;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a statement's names turned out to mean.
 *
 * @param tables the table or view of each name, as it is written; not those inside views
 * @param definitions the names of the definitions that it reads
 * @param seal present if it reads a view whose tables its user may not know of
 * @param policiesReadMore whether a policy reads the clock, or anything but the table that it guards
 */
public record ResolvedNames(
        Map<List<Name>, SourceTable> tables,
        List<String> definitions,
        Optional<ViewSeal> seal,
        boolean policiesReadMore) {}
