package dev.mullion.plan;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes an unchangeable list, or a text, from each element of others at once. Guava's and Calcite's forms are lazy views. */
public final class Each {
    private Each() {}

    public static <T, R> List<R> map(Collection<T> elements, Function<? super T, R> function) {
        return elements.stream().map(function).toList();
    }

    public static <T> List<T> filter(Collection<T> elements, Predicate<? super T> test) {
        return elements.stream().filter(test).toList();
    }

    public static <T> Optional<T> first(Collection<T> elements, Predicate<? super T> test) {
        return elements.stream().filter(test).findFirst();
    }

    /** What the function gives for the numbers from 0 below the count. */
    public static <R> List<R> index(int count, IntFunction<R> function) {
        return IntStream.range(0, count).mapToObj(function).toList();
    }

    /** The elements' texts, with commas between. */
    public static <T> String text(Collection<T> elements, Function<? super T, String> function) {
        return String.join(", ", map(elements, function));
    }

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }
}
