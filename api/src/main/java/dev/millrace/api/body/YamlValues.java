package dev.millrace.api.body;

import static dev.millrace.schemas.command.ErrorCode.INVALID;
import static dev.millrace.schemas.command.ErrorCode.TOO_LARGE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.api.body.Value.Position;
import dev.millrace.schemas.Refusal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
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
import org.yaml.snakeyaml.resolver.Resolver;

/** Parses YAML into values. Jackson's YAML parser will not do: it reads an alias as the text of its name. */
final class YamlValues {
    private static final Pattern WHOLE = Pattern.compile("[-+]?(?:0|[1-9][0-9]{0,30})");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?[0-9]{1,30}\\.[0-9]{1,30}");
    private static final Pattern TRUE = Pattern.compile("true|yes|on", Pattern.CASE_INSENSITIVE);

    /** Characters left to read. Aliases let a short document stand for a huge one. */
    private long budget = Documents.MAX_BYTES;

    private YamlValues() {}

    static Value parse(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(Value.MAX_DEPTH);
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
                    .getSingleNode();
            if (root == null) {
                throw Malformed.empty();
            }
            return new YamlValues().read(root, 1);
        } catch (MarkedYAMLException e) {
            throw Malformed.syntax(
                    "YAML",
                    at(e.getProblemMark()),
                    "Send one document, indent with spaces, and quote values that hold ': ' or start with a symbol.");
        } catch (YAMLException | NumberFormatException e) {
            throw new Refusal(
                    INVALID, "The YAML document holds a control character, nests too deeply or has too many aliases.");
        }
    }

    private Value read(Node node, int depth) {
        Position position = at(node.getStartMark());
        if (depth > Value.MAX_DEPTH) {
            throw Malformed.tooDeep(position);
        }
        budget -= node instanceof ScalarNode scalar ? scalar.getValue().length() + 1 : 1;
        if (budget < 0) {
            throw new Refusal(TOO_LARGE, "With its aliases written out, the document is over the limit of 2 MiB.");
        }
        if (node instanceof MappingNode mapping) {
            return new Value.Mapping(position, members(mapping, depth));
        }
        if (node instanceof SequenceNode sequence) {
            List<Value> elements = new ArrayList<>();
            sequence.getValue().forEach(element -> elements.add(read(element, depth + 1)));
            return new Value.Sequence(position, elements);
        }
        ScalarNode scalar = (ScalarNode) node;
        return new Value.Scalar(position, typed(scalar), scalar.getValue(), true);
    }

    private Map<String, Value> members(MappingNode mapping, int depth) {
        Map<String, Value> members = new LinkedHashMap<>();
        List<Value> bases = new ArrayList<>();
        for (NodeTuple member : mapping.getValue()) {
            Value key = read(member.getKeyNode(), depth);
            if (!(key instanceof Value.Scalar name)) {
                throw Malformed.syntax("YAML", key.position(), "A key must be plain text.");
            }
            Value value = read(member.getValueNode(), depth + 1);
            if (member.getKeyNode().getTag().equals(Tag.MERGE)) {
                bases.addAll(value instanceof Value.Sequence several ? several.elements() : List.of(value));
            } else if (members.put(name.text(), value) != null) {
                throw Malformed.duplicate(name.text(), key.position());
            }
        }
        // SnakeYAML can merge too, but never returns from a mapping that is merged into itself.
        for (Value base : bases) {
            if (!(base instanceof Value.Mapping merged)) {
                throw Malformed.syntax("YAML", base.position(), "Only objects can be merged with <<.");
            }
            merged.members().forEach(members::putIfAbsent);
        }
        return members;
    }

    /** YAML 1.1's octal and base-60 numbers stay text: 010 and 12:30 are seldom meant as 8 and 750. */
    private static JsonNode typed(ScalarNode scalar) {
        Tag tag = scalar.getTag();
        String text = scalar.getValue();
        if (tag.equals(Tag.NULL)) {
            return NullNode.getInstance();
        }
        if (tag.equals(Tag.BOOL)) {
            return BooleanNode.valueOf(TRUE.matcher(text).matches());
        }
        if (tag.equals(Tag.INT) && WHOLE.matcher(text).matches()) {
            return BigIntegerNode.valueOf(new BigInteger(text));
        }
        if (tag.equals(Tag.FLOAT) && DECIMAL.matcher(text).matches()) {
            return DecimalNode.valueOf(new BigDecimal(text));
        }
        return TextNode.valueOf(text);
    }

    private static Position at(Mark mark) {
        return new Position(mark.getLine() + 1, mark.getColumn() + 1);
    }
}
