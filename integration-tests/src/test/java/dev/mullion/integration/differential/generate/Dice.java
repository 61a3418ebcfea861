package dev.mullion.integration.differential.generate;

import dev.mullion.integration.differential.model.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** The choices and the fresh names of one query. */
public final class Dice {
    /** The queries of seeds from here on, and from its negative down, are about the types of {@link Sample#TYPED}. */
    public static final long FIRST_TYPED = 1_000_000;

    private final SplittableRandom random;
    private final boolean typed;
    private int names;

    public Dice(long seed) {
        this.random = new SplittableRandom(seed);
        this.typed = Math.abs(seed) >= FIRST_TYPED;
    }

    boolean isTyped() {
        return typed;
    }

    public boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    /** A number from the lowest to the highest, both included. */
    public int between(int lowest, int highest) {
        return random.nextInt(lowest, highest + 1);
    }

    public <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    public final <T> T of(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Up to so many of the choices, none twice. */
    public <T> List<T> some(int count, List<T> choices) {
        List<T> left = new ArrayList<>(choices);
        List<T> taken = new ArrayList<>();
        while (taken.size() < count && !left.isEmpty()) {
            taken.add(left.remove(random.nextInt(left.size())));
        }
        return taken;
    }

    <T> Optional<T> maybe(int percent, Supplier<T> choice) {
        return chance(percent) ? Optional.of(choice.get()) : Optional.empty();
    }

    String name(String prefix) {
        return prefix + ++names;
    }
}
