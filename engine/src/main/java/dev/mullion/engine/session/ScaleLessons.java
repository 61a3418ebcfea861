package dev.mullion.engine.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.CharMatcher;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.scope.Progress;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.value.DecimalScales;
import java.util.Map;
import java.util.Optional;

/** What the runs of each query have shown of its {@link DecimalScales}, so that the next run starts from there. Thread-safe. */
public final class ScaleLessons {
    private static final int MOST_CHARACTERS = 4 << 20;

    private final Cache<Lesson, DecimalScales> learned = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MOST_CHARACTERS)
            .<Lesson, DecimalScales>weigher((lesson, _scales) -> lesson.query().length())
            .build();

    /** Each user has their own, since another's run of the same text may have met rows that a policy hides. */
    private record Lesson(String user, String query) {
        static Lesson of(String query, QueryScope scope) {
            return new Lesson(scope.progress().holding().tenant().name(), query);
        }
    }

    /** The scales for the statement that the scope runs, which is known by the first query that it binds. */
    public DecimalScales of(String query, QueryScope scope) {
        return scope.progress()
                .scaling(() -> {
                    DecimalScales known = learned.getIfPresent(Lesson.of(key(query), scope));
                    return new Progress.Scaling(
                            key(query), known == null ? DecimalScales.UNTRIED : known, known != null, Map.of());
                })
                .scales();
    }

    /** The failure to give for an overflow: a passing one, if other scales may mend it. */
    MullionException after(MullionException overflow, QueryScope scope) {
        Progress.Scaling tried = scope.progress().scaling().orElse(null);
        if (tried == null) {
            return overflow;
        }
        Lesson lesson = Lesson.of(tried.query(), scope);
        Optional<DecimalScales> next = tried.scales().after(overflow.detail());
        next.ifPresentOrElse(scales -> learned.put(lesson, scales), () -> learned.invalidate(lesson));
        Optional<Position> position = DecimalScales.siteIn(overflow.detail()).map(tried.sites()::get);
        MullionException failure;
        if (next.isPresent() || tried.inherited()) {
            // What an earlier run met in other rows must not make these too wide.
            scope.progress()
                    .rescale(new Progress.Scaling(
                            tried.query(),
                            next.orElse(DecimalScales.UNTRIED),
                            tried.inherited() && next.isPresent(),
                            tried.sites()));
            failure = ErrorCode.OVERFLOW.passing(
                    "a decimal needs another scale than the first rows did; a server has that on the next run, and a CAST of the operands to DOUBLE settles it for good");
        } else if (DecimalScales.siteIn(overflow.detail()).isPresent()) {
            failure = ErrorCode.OVERFLOW.error(
                    "the values of this expression span more than 38 digits; CAST an operand to DOUBLE, or to a DECIMAL of fewer decimals");
        } else {
            failure = overflow;
        }
        return position.map(failure::at).orElse(failure);
    }

    /** A script of one query has the same key as that query. */
    private static String key(String query) {
        return CharMatcher.whitespace().or(CharMatcher.is(';')).trimFrom(query);
    }
}
