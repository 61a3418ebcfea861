package dev.mullion.integration.scripts;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script: paragraphs between empty lines, each a comment, some sources or a case. docs/develop/testing.md has the format.
 */
record ScriptFile(Path path, List<String> paragraphs) {
    private static final Pattern SECTION = Pattern.compile("(?m)^---- (\\w+) ?");

    /**
     * A query and what is expected of it.
     *
     * @param setup the lines that describe the sources, from the last such paragraph above it
     * @param sections by their words: fires, not, plan, rows and error
     */
    record Case(int paragraph, String title, List<String> setup, String query, Map<String, String> sections) {
        List<String> words(String section) {
            return Splitter.on(' ').omitEmptyStrings().splitToList(sections.getOrDefault(section, ""));
        }

        @Override
        public String toString() {
            return title;
        }
    }

    static ScriptFile read(Path path) throws IOException {
        return new ScriptFile(
                path, new ArrayList<>(List.of(Files.readString(path).strip().split("\n\n", -1))));
    }

    List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        List<String> setup = List.of();
        for (int index = 0; index < paragraphs.size(); index++) {
            String paragraph = paragraphs.get(index);
            String text = paragraph.replaceAll("(?m)^#.*\n?", "");
            if (text.startsWith("source ")) {
                setup = text.lines().toList();
            } else if (!text.isEmpty()) {
                List<String> parts = Splitter.on(SECTION).trimResults().splitToList(text);
                List<String> names = SECTION.matcher(text)
                        .results()
                        .map(found -> found.group(1))
                        .toList();
                Map<String, String> sections = new LinkedHashMap<>();
                names.forEach(name -> sections.put(name, parts.get(sections.size() + 1)));
                String title = path.getFileName() + ": "
                        + paragraph.lines().findFirst().orElseThrow().replaceFirst("^# ", "");
                cases.add(new Case(index, title, setup, parts.get(0), sections));
            }
        }
        return cases;
    }

    /** Writes what a case gave into the file, in place of what a section expected. */
    void update(Case which, String section, String given) throws IOException {
        paragraphs.set(
                which.paragraph(),
                paragraphs
                        .get(which.paragraph())
                        .replaceFirst(
                                "(?s)(---- " + section + ").*?(\n---- |\\z)",
                                "$1\n" + Matcher.quoteReplacement(given) + "$2"));
        Files.writeString(path, String.join("\n\n", paragraphs) + "\n");
    }
}
