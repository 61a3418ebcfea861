package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Each;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A name as a query spells it. A quoted one matches only exactly. */
public record Name(String text, boolean quoted) {
    /** The candidates that this name matches best: the exact matches if there are any, else those that differ in case. */
    public <T> List<T> matches(Collection<T> candidates, Function<T, String> nameOf) {
        List<T> exact = Each.filter(candidates, each -> nameOf.apply(each).equals(text));
        if (quoted || !exact.isEmpty()) {
            return exact;
        }
        return Each.filter(candidates, each -> nameOf.apply(each).equalsIgnoreCase(text));
    }

    /** The one candidate that this name means, if any; two equally good ones are an error. */
    public Optional<String> among(Collection<String> candidates) {
        List<String> found = matches(candidates, each -> each);
        if (found.size() > 1) {
            throw ErrorCode.AMBIGUOUS_NAME.error(
                    text + " could be " + String.join(" or ", found) + "; write it exactly as one of them");
        }
        return found.stream().findFirst();
    }

    @Override
    public String toString() {
        return text;
    }
}
