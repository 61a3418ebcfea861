package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.SnapshotSharing;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The streamed fragments of one plan, and what it takes for each source to show them all the same rows. */
public record ConnectionNeeds(List<Remote> streamed) {
    public static ConnectionNeeds of(List<Remote> fragments) {
        return new ConnectionNeeds(fragments.stream()
                .filter(remote -> remote.fragment() instanceof Fragment.Streamed)
                .distinct()
                .toList());
    }

    /** By source. One that takes turns has its largest first, since all others are read to their end before it. */
    public Map<String, List<Remote>> bySource() {
        Map<String, List<Remote>> grouped = streamed.stream()
                .collect(Collectors.groupingBy(remote -> remote.source().name(), HashMap::new, Collectors.toList()));
        grouped.replaceAll((_source, remotes) -> takeTurns(remotes)
                ? remotes.stream()
                        .sorted(Comparator.comparingDouble(remote -> -RowEstimates.of(remote)))
                        .toList()
                : remotes);
        return grouped;
    }

    public static boolean takeTurns(List<Remote> ofOneSource) {
        return ofOneSource.size() > 1 && ofOneSource.get(0).source().sharing() == SnapshotSharing.ONE_CONNECTION;
    }

    /** Those whose own queries may need a connection that another fragment would hold, and so are read first. */
    public List<Remote> early() {
        return streamed.size() < 2
                ? List.of()
                : streamed.stream().filter(remote -> innerQueries(remote) > 0).toList();
    }

    /** A moment for the sources that may be read more than once, unless the scope has one. */
    public Optional<SharedSnapshots> moment(QueryScope scope) {
        if (scope.moment().isPresent()) {
            return Optional.empty();
        }
        if (!early().isEmpty() || streamed.stream().anyMatch(remote -> innerQueries(remote) > 1)) {
            return Optional.of(new SharedSnapshots(scope, _source -> true));
        }
        Set<String> seen = new HashSet<>();
        Set<String> repeated = streamed.stream()
                .map(remote -> remote.source().name())
                .filter(name -> !seen.add(name))
                .collect(Collectors.toSet());
        return repeated.isEmpty() ? Optional.empty() : Optional.of(new SharedSnapshots(scope, repeated::contains));
    }

    private static int innerQueries(Remote remote) {
        return ((Fragment.Streamed) remote.fragment()).innerQueries();
    }
}
