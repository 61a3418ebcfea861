package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SnapshotSharing;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The connections that one plan takes, and what it takes for each source to show all its reads the same rows.
 *
 * @param sources the names of all that it reads, with or without a connection
 * @param readFirst the parts to read to their end first, since they have no connections of their own
 * @param snapshots passes the names of the sources whose reads share a snapshot; absent if there is none
 */
public record ConnectionNeeds(
        Set<String> sources, Map<String, Share> shares, Set<Remote> readFirst, Optional<Predicate<String>> snapshots) {
    /** The connections that a query takes of one source. */
    public record Share(int count, int limit) {}

    /** A query on several sources goes at the pace of its slowest, so such queries leave a quarter of each pool. */
    public static int federatedLimit(int limit) {
        return limit == 1 ? 1 : limit - Math.max(1, limit / 4);
    }

    /** A nested query has only the one connection that a pool keeps from other queries. */
    static ConnectionNeeds of(List<Remote> parts, boolean nested) {
        Set<String> sources = parts.stream().map(Remote::source).collect(Collectors.toUnmodifiableSet());
        List<Remote> streamed = Each.filter(parts, part -> part.fragment() instanceof Fragment.Streamed);
        // Their own queries may need a connection that another part would hold.
        Set<Remote> first = streamed.stream()
                .filter(part -> streamed.size() > 1 && innerQueries(part) > 0)
                .collect(Collectors.toCollection(HashSet::new));
        boolean readsAny = !first.isEmpty() || streamed.stream().anyMatch(part -> innerQueries(part) > 1);
        Map<String, Share> shares = new HashMap<>();
        Set<String> repeated = new HashSet<>();
        streamed.stream()
                .collect(Collectors.groupingBy(Remote::convention, Collectors.toCollection(ArrayList::new)))
                .forEach((source, reads) -> {
                    int limit = nested ? 1 : source.connectionLimit();
                    int count = Math.min(sources.size() > 1 ? federatedLimit(limit) : limit, reads.size());
                    if (reads.size() > 1 && source.sharing() == SnapshotSharing.ONE_CONNECTION) {
                        // They take turns, so all but the largest are read to their end before it.
                        reads.sort(Comparator.comparingDouble(part -> -RowEstimates.of(part)));
                        count = 1;
                    }
                    if (reads.size() > 1) {
                        repeated.add(source.getName());
                    }
                    shares.put(source.getName(), new Share(count, limit));
                    first.addAll(reads.subList(count, reads.size()));
                });
        return new ConnectionNeeds(
                sources,
                Map.copyOf(shares),
                Set.copyOf(first),
                readsAny || !repeated.isEmpty()
                        ? Optional.of(source -> readsAny || repeated.contains(source))
                        : Optional.empty());
    }

    private static int innerQueries(Remote part) {
        return ((Fragment.Streamed) part.fragment()).innerQueries();
    }
}
