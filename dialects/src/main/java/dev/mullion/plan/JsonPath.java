package dev.mullion.plan;

import java.util.List;
import java.util.regex.Pattern;

/** The one spelling in which a plan holds a path into JSON: {@code $.key."other key"[0][#-1]}. */
public final class JsonPath {
    private static final Pattern STEP = Pattern.compile("(?s)\\.(\\w+)|\\.\"((?:[^\"\\\\]|\\\\.)*+)\"|\\[#?(-?\\d+)]");

    private JsonPath() {}

    public static String key(String key) {
        return key.matches("[A-Za-z_]\\w*")
                ? "." + key
                : ".\"" + key.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    public static String index(int index) {
        return index < 0 ? "[#" + index + "]" : "[" + index + "]";
    }

    /** Each a String or an Integer. */
    public static List<Object> steps(String path) {
        return STEP.matcher(path)
                .results()
                .<Object>map(step -> step.group(3) != null
                        ? Integer.valueOf(step.group(3))
                        : step.group(2) == null ? step.group(1) : step.group(2).replaceAll("(?s)\\\\(.)", "$1"))
                .toList();
    }
}
