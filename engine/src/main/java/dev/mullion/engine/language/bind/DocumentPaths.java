package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Algebra;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Scan;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** Follows paths into rows and JSON, and settles what a name means that a schema-on-read table does not have. */
record DocumentPaths(Binding binding) {

    /** Whether a path may start at the field. */
    static boolean hasMembers(Field field) {
        return Types.holdsJson(field.type()) || field.document().isPresent();
    }

    /** Whether every table that the plan reads is schema-on-read, and there is one. */
    static boolean readsOnlyDocuments(RelNode plan) {
        List<RelNode> leaves =
                Each.filter(Plans.operators(plan), node -> node.getInputs().isEmpty());
        return leaves.stream().allMatch(leaf -> leaf instanceof Scan scan && scan.table() instanceof DocumentTable);
    }

    /** The input's fields with room for a new one: over documents it replaces any of its name. */
    static List<Field> makeRoom(Algebra.Word word, Relation input) {
        List<Field> clashes = word.name().matches(input.visible(), Field::name);
        boolean replaces =
                clashes.stream().allMatch(field -> field.document().isPresent()) || readsOnlyDocuments(input.plan());
        if (!replaces) {
            AlgebraBinder.requireNew(word, input.names());
        }
        return Each.filter(input.fields(), field -> !clashes.contains(field));
    }

    /**
     * The value at a path inside another.
     *
     * @param asJson whether a value of no known shape stays JSON rather than becoming text
     */
    NamedExpression follow(NamedExpression start, List<Name> path, boolean asJson) {
        NamedExpression value = start;
        for (int step = 0; step < path.size() && !value.operand().equals(Operand.NULL); step++) {
            Kind kind = Kind.of(value.value().getType());
            if (kind == Kind.JSON || (!kind.isNested() && value.document().isEmpty())) {
                return unshaped(value, path.subList(step, path.size()), asJson);
            }
            value = member(value, path.get(step));
        }
        return value;
    }

    /** Looks whether a document in one of the tables has a field of this name after all. */
    void search(Name name, List<DocumentTable> tables) {
        tables.forEach(table -> binding.search(table, List.of(), name));
    }

    /** A name that none of the tables' documents has. The known names are those to suggest. */
    NamedExpression absent(Name name, List<DocumentTable> tables, Collection<String> known) {
        return absent(tables, name.text(), name, known);
    }

    private NamedExpression absent(List<DocumentTable> tables, String path, Name name, Collection<String> known) {
        String owners = tables.stream().map(DocumentField::tableName).distinct().collect(Collectors.joining(" or "));
        Suggestions.oneSlipFrom(name.text(), known)
                .filter(_meant -> !binding.hasWidened())
                .ifPresent(meant -> {
                    throw ErrorCode.UNKNOWN_COLUMN.error("no document of " + owners + " has a field " + path
                            + "; did you mean " + meant + "? If not, declare it under columns, and it reads as NULL");
                });
        binding.warn("no document of " + owners + " has a field " + path + ", so it reads as NULL"
                + Suggestions.didYouMean(name.text(), known));
        return new NamedExpression(name.text(), binding.functions().value(Operand.NULL), Optional.of(Operand.NULL));
    }

    /** A part of a nested value, checked against its type: the JSON itself, or its member of the one name given. */
    RexNode read(RexNode json, RelDataType type, String place, String... name) {
        List<RexNode> operands = Stream.concat(
                        Stream.of(json),
                        Stream.concat(Stream.of(place), Stream.of(name)).map(Constant::of))
                .toList();
        return binding.functions().part(type, read -> Expressions.call(Scalar.JSON_FIELD, read, operands));
    }

    private NamedExpression member(NamedExpression value, Name name) {
        RelDataType type = value.value().getType();
        String path =
                value.document().map(parent -> String.join(".", parent.path())).orElse(value.name());
        if (Kind.of(type) == Kind.ARRAY) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    path + " is an array, so it has no field " + name + "; UNNEST it, or take one element with [1]");
        }
        if (Kind.of(type) == Kind.MAP) {
            Functions functions = binding.functions();
            return new NamedExpression(
                    name.text(),
                    functions.value(functions.apply(Operator.ELEMENT, value.operand(), new Operand.Text(name.text()))));
        }
        List<String> names = Kind.of(type) == Kind.ROW ? Types.names(type) : List.of();
        Optional<String> key = name.among(names);
        if (key.isPresent()) {
            RelDataType inner = Types.parts(type).get(names.indexOf(key.get()));
            Optional<DocumentField> member = value.document().map(parent -> parent.member(key.get(), inner));
            return new NamedExpression(
                            key.get(),
                            read(
                                    value.value(),
                                    inner,
                                    member.map(DocumentField::place).orElse("field " + key.get()),
                                    key.get()))
                    .from(member);
        }
        DocumentField parent = value.document()
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error(
                        path + " has no field " + name + Suggestions.didYouMeanOrList(name.text(), names, "fields")));
        binding.search(parent.table(), parent.path(), name);
        // Text is also the type of a place where only nulls were seen.
        if (!binding.hasWidened()
                && Kind.of(type) != Kind.ROW
                && !parent.table().holdsOnlyNulls(parent.path())) {
            throw noMembers(value, name);
        }
        return absent(List.of(parent.table()), path + "." + name, name, names);
    }

    private NamedExpression unshaped(NamedExpression value, List<Name> path, boolean asJson) {
        if (!Types.isJson(value.value().getType())) {
            throw noMembers(value, path.get(0));
        }
        List<Operand> operands = new ArrayList<>(List.of(value.operand()));
        path.forEach(name -> operands.add(new Operand.Text(name.text())));
        Functions functions = binding.functions();
        Operand found = functions.call(asJson ? "JSON_EXTRACT_PATH" : "JSON_EXTRACT_PATH_TEXT", operands);
        return new NamedExpression(path.get(path.size() - 1).text(), functions.value(found));
    }

    private static MullionException noMembers(NamedExpression value, Name name) {
        return ErrorCode.TYPE_MISMATCH.error(value.name() + " is "
                + Types.shortName(value.value().getType()) + ", so it has no field " + name
                + (value.document().isPresent() ? "; if it holds objects too, declare it as JSON under columns" : ""));
    }
}
