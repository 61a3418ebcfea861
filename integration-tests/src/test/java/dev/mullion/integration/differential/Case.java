package dev.mullion.integration.differential;

import dev.mullion.integration.differential.generate.Dice;
import dev.mullion.integration.differential.generate.Queries;
import dev.mullion.integration.differential.model.Query;
import dev.mullion.integration.differential.reference.Answer;
import dev.mullion.integration.differential.reference.Reference;

/** The query of a seed, and its right answer. A seed below zero gives one that spans several sources, and one that ends in 7 a {@link Queries#nested} one. */
record Case(long seed, Query query, Answer answer) {
    static Case of(long seed) {
        Dice dice = new Dice(seed);
        while (true) {
            Queries queries = new Queries(dice);
            Query query = Math.abs(seed) % 10 == 7 ? queries.nested() : seed < 0 ? queries.reducible() : queries.next();
            Answer answer = Reference.answer(query);
            if (dice.chance(worth(answer))) {
                return new Case(seed, query, answer);
            }
        }
    }

    /** How many in a hundred to keep. A query that fails, or gives no rows, tests less than one that gives some. */
    private static int worth(Answer answer) {
        if (answer instanceof Answer.Rows rows) {
            return rows.rows().isEmpty() ? 30 : 100;
        }
        return answer instanceof Answer.Failure ? 50 : answer instanceof Answer.Open ? 20 : 0;
    }
}
