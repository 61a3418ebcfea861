package dev.mullion.server.shell;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jline.reader.Candidate;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.CompletionMatcher;
import org.jline.reader.LineReader;
import org.jspecify.annotations.Nullable;

/** Takes every candidate: {@link Completion} has chosen them, and a symbol or a quoted name does not start as typed. */
final class AllMatch implements CompletionMatcher {
    private String word = "";
    private List<Candidate> candidates = List.of();

    @Override
    public void compile(
            Map<LineReader.Option, Boolean> options,
            boolean prefix,
            CompletingParsedLine line,
            boolean caseInsensitive,
            int errors,
            String originalGroupName) {
        word = line.word();
    }

    @Override
    public List<Candidate> matches(List<Candidate> offered) {
        Map<String, Candidate> distinct = new TreeMap<>();
        offered.forEach(candidate -> distinct.putIfAbsent(candidate.value(), candidate));
        candidates = new ArrayList<>(distinct.values());
        return candidates;
    }

    @Override
    public @Nullable Candidate exactMatch() {
        return null;
    }

    @Override
    public String getCommonPrefix() {
        String shared = candidates.stream()
                .map(Candidate::value)
                .reduce(Strings::commonPrefix)
                .orElse("");
        return shared.length() > word.length() ? shared : word;
    }
}
