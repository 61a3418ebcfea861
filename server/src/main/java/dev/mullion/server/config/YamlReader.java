package dev.mullion.server.config;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Turns one YAML file into {@link OptionMap}. Scalars stay as written, so a password of {@code 0123} or {@code no} keeps
 * its spelling. SnakeYAML's messages quote the input, so none of them is passed on.
 */
final class YamlReader {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)})?");
    private static final String QUOTE_IT = "put a value in quotes if it holds ${...} or any of : , # { } [ ] * & ! @ %";

    /** SnakeYAML's name for input that is a string. */
    private static final String ARGUMENT = "'string'";

    // Aliases can make a small file describe a huge or an endless tree.
    private static final int MAX_DEPTH = 20;
    private static final int MAX_VALUES = 200_000;

    private final Map<String, String> environment;
    private int values;

    YamlReader(Map<String, String> environment) {
        this.environment = environment;
    }

    OptionMap read(Path file) {
        Node root = compose(file);
        if (root == null) {
            return OptionMap.of(Map.of());
        }
        if (root instanceof MappingNode mapping) {
            return mapping(mapping, 0);
        }
        throw error(root, "the config must hold keys and values, such as sources:");
    }

    /** A value of {@code --option}. It is YAML only in brackets or braces, and where a list or a mapping is wanted. */
    OptionMap.Argument argument(String written) {
        String text = expand(written, null);
        return new OptionMap.Argument(text, () -> written.matches("(?s)\\[.*]|\\{.*}") ? flow(written) : text);
    }

    private Object flow(String written) {
        try {
            return value(compose(written), 0);
        } catch (YAMLException malformed) {
            throw ErrorCode.CONFIG.error("a list or a mapping is not valid YAML; " + QUOTE_IT);
        }
    }

    private static Node compose(String argument) {
        LoaderOptions options = new LoaderOptions();
        StreamReader text = new StreamReader(argument);
        return new Composer(new ParserImpl(text, options), new Resolver(), options).getSingleNode();
    }

    private static @Nullable Node compose(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(1000);
        try (InputStream input = Files.newInputStream(file)) {
            return new Yaml(options).compose(new UnicodeReader(input));
        } catch (NoSuchFileException missing) {
            throw ErrorCode.CONFIG.error("there is no such file");
        } catch (IOException unreadable) {
            throw unreadable();
        } catch (MarkedYAMLException malformed) {
            Mark start = malformed.getContextMark();
            Mark at = malformed.getProblemMark();
            String within = start == null || start.getLine() == at.getLine()
                    ? ""
                    : " in what starts on line " + (start.getLine() + 1);
            throw ErrorCode.CONFIG.error(
                    "not valid YAML" + within + "; indent with spaces, close each quote and bracket, and " + QUOTE_IT,
                    position(at));
        } catch (YAMLException malformed) {
            if (malformed.getCause() instanceof CharacterCodingException) {
                throw ErrorCode.CONFIG.error("the file is not UTF-8, nor UTF-16 with a byte order mark");
            }
            if (malformed.getCause() instanceof IOException) {
                throw unreadable();
            }
            throw ErrorCode.CONFIG.error("not usable YAML: it holds a control character, or is too large or too deep");
        }
    }

    private Object value(Node node, int depth) {
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw error(node, "the config is too deep or too large; does an alias refer to itself?");
        }
        if (!node.getTag().startsWith(Tag.PREFIX)) {
            throw error(node, "YAML tags are not used here; " + QUOTE_IT);
        }
        if (node instanceof MappingNode mapping) {
            return mapping(mapping, depth);
        }
        if (node instanceof SequenceNode sequence) {
            return Each.map(sequence.getValue(), item -> value(item, depth + 1));
        }
        if (node.getAnchor() != null && isAbsent(node)) {
            throw error(node, "an anchor with no value; " + QUOTE_IT);
        }
        return node.getTag().equals(Tag.NULL)
                ? ""
                : expand(((ScalarNode) node).getValue(), position(node.getStartMark()));
    }

    private OptionMap mapping(MappingNode mapping, int depth) {
        Map<String, OptionMap.Entry> entries = new LinkedHashMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            if (!(pair.getKeyNode() instanceof ScalarNode key)) {
                throw error(pair.getKeyNode(), "a key must be plain text; " + QUOTE_IT);
            }
            // In {password:secret} and {password: se,cret} the secret has become a key, which must not be repeated.
            if (mapping.getFlowStyle() == FlowStyle.FLOW && isAbsent(pair.getValueNode())) {
                throw error(key, "a key has no value; put a space after each colon, and " + QUOTE_IT);
            }
            OptionMap.Entry entry =
                    new OptionMap.Entry(value(pair.getValueNode(), depth + 1), position(key.getStartMark()));
            OptionMap.Entry first = entries.putIfAbsent(key.getValue(), entry);
            if (first != null) {
                throw error(key, "duplicate key " + key.getValue() + "; it is also at " + first.position());
            }
        }
        return new OptionMap(entries);
    }

    private String expand(String text, @Nullable Position position) {
        return VARIABLE.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group().equals("$${") ? "${" : variable(match.group(1), position)));
    }

    private String variable(@Nullable String name, @Nullable Position position) {
        if (name == null) {
            throw ErrorCode.CONFIG.error("write a variable as ${NAME}, and a literal ${ as $${", position);
        }
        String value = environment.get(name);
        if (value == null) {
            throw ErrorCode.CONFIG.error("the environment variable " + name + " is not set", position);
        }
        return value;
    }

    private static boolean isAbsent(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && scalar.getValue().isEmpty();
    }

    private static MullionException unreadable() {
        return ErrorCode.CONFIG.error("cannot read it; is it a file that this user may read?");
    }

    private static MullionException error(Node node, String problem) {
        return ErrorCode.CONFIG.error(problem, position(node.getStartMark()));
    }

    /** An argument has no place in the file. */
    private static @Nullable Position position(Mark mark) {
        return mark.getName().equals(ARGUMENT) ? null : new Position(mark.getLine() + 1, mark.getColumn() + 1);
    }
}
