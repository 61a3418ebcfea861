package dev.mullion.connectors.file.value;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.document.DocumentSchema;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.file.format.AccessLog;
import dev.mullion.connectors.file.format.ReadFindings.Layout;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** The columns of a table, from the surveys of all its inputs. */
public final class TableTyping {
    private static final String UNNAMED = "column_1";
    private static final Pattern WITH_UNIT =
            Pattern.compile("-?\\p{Sc}\\h?-?\\d[\\d.,]*|-?\\d[\\d.,]*(?:\\h?[\\p{Sc}%]|\\h\\p{L}{1,3})");

    private final TableConfig config;
    private final Layout layout;
    private final boolean semicolons;
    private final Map<String, FieldTally> fields = new LinkedHashMap<>();
    private final Optional<Character> usualMark;
    private final Optional<Boolean> usualOrder;
    private final TypeCensus census = new TypeCensus();
    private final DocumentSchema schema;

    /** The inputs are all JSON, all CSV or all logs, and there is at least one. */
    public TableTyping(List<Survey> surveys, TableConfig config) {
        this.config = config;
        layout = surveys.get(0).findings().layout();
        semicolons = surveys.stream()
                .anyMatch(survey ->
                        survey.findings().layout() instanceof Layout.Delimited table && table.delimiter() == ';');

        for (Survey survey : surveys) {
            survey.fields.forEach((name, field) -> fields.computeIfAbsent(key(name), key -> new FieldTally(name))
                    .merge(field));
            if (isJson()) {
                census.merge(survey.nested);
            }
        }
        usualMark = only(fields.values().stream().flatMap(field -> field.evidentMark().stream()));
        usualOrder = only(fields.values().stream()
                .filter(field -> field.times.count() * 2 > field.present())
                .flatMap(field -> field.times.evidence()));
        for (FieldTally field : fields.values()) {
            if (isJson()) {
                field.countJson(census.field(field.name));
            } else if (field.values > 0 || !field.name.matches("column_\\d+")) {
                field.countUntyped(census.field(field.name), mark(field).orElse('.'), config.misfitAsNull());
            }
        }
        if (census.fields().isEmpty() && config.columns().isEmpty()) {
            // A result needs a column, and an empty list is no error.
            census.field(UNNAMED);
        }
        schema = DocumentSchema.of(census, config, TypeCensus::type);
    }

    public boolean isJson() {
        return layout instanceof Layout.Json;
    }

    /** What a field is known by across inputs. */
    public String key(String name) {
        return layout instanceof Layout.Delimited ? Layout.Delimited.key(name) : name;
    }

    public boolean holdsOnlyNulls(List<String> path) {
        return census.at(path).map(TypeCensus::holdsOnlyNulls).orElse(true);
    }

    public List<ColumnReading> readings() {
        if (layout instanceof Layout.Log) {
            return AccessLog.COLUMNS.stream()
                    .map(column -> new Column(
                            column.name(), config.declared(column.name()).orElse(column.type()), true))
                    .map(column ->
                            new ColumnReading(column, true, '.', true, false, Optional.empty(), Optional.empty()))
                    .toList();
        }
        return Each.map(schema.columns(), this::reading);
    }

    private ColumnReading reading(Column column) {
        FieldTally field = fields.get(key(column.name()));
        boolean declared = config.declared(column.name()).isPresent();
        if (field == null) {
            String absent = "column " + column.name() + " is declared, but no record has it, so it is NULL";
            return new ColumnReading(
                    column,
                    true,
                    '.',
                    true,
                    true,
                    Optional.empty(),
                    Optional.of(absent).filter(text -> declared));
        }
        Kind kind = Kind.of(column.type());
        Optional<Character> mark = mark(field);
        Optional<Boolean> dayFirst = dayFirst(field);
        Optional<String> doubt = Optional.empty();
        if (kind.isNumber() && mark.isEmpty()) {
            doubt = Optional.of(
                    "column " + column.name() + " holds " + field.firstMarked
                            + ", whose mark may be decimal or may group thousands; set decimal_mark: point or decimal_mark: comma");
        } else if (dayFirst.isEmpty() && (kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT)) {
            doubt = field.times
                    .ambiguous()
                    .map(
                            example -> "column " + column.name() + " holds " + example
                                    + ", and its values do not settle whether the day or the month comes first; set date_order: dmy or date_order: mdy");
        }
        if (doubt.isEmpty() && (kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT)) {
            doubt = field.times
                    .doubtfulYear()
                    .map(
                            example -> "column " + column.name() + " holds " + example
                                    + ", whose century is not plain; set century_start to the first year that two digits can mean, such as 1930");
        }
        String lead = "column " + column.name() + " ";
        if (doubt.isEmpty()
                && !declared
                && kind == Kind.DOUBLE
                && census.field(field.name).roundsAsDouble()) {
            doubt = Optional.of(
                    lead
                            + "holds numbers that no DECIMAL holds together, and that a DOUBLE would round; declare one of the two under columns");
        }
        Optional<String> mixed =
                kind == Kind.TEXT && !declared ? whyUnordered(field, mark.orElse('.')) : Optional.empty();
        RelDataType type = mixed.isPresent() ? Types.OTHER : column.type();
        Column noted = new Column(
                column.name(),
                type,
                true,
                doubt.map(note -> note.substring(lead.length())).or(() -> mixed).orElse(column.note()));
        boolean portable = field.isPortableAs(column.type(), mark.orElse('.'), isJson());
        return new ColumnReading(
                noted,
                declared || (isJson() && kind == Kind.TEXT && field.nested == 0),
                mark.orElse('.'),
                dayFirst.orElse(true),
                portable,
                doubt,
                Optional.empty());
    }

    /** The option; else what the column's values show; else the other columns'; else a point, where that is usual. */
    private Optional<Character> mark(FieldTally field) {
        ValueExample marked = field.firstMarked;
        return config.file()
                .decimalMark()
                .filter(option -> !isJson() || field.strings > 0)
                .or(() ->
                        marked == null ? Optional.of('.') : field.evidentMark().or(() -> usualMark))
                .or(() -> marked != null && !semicolons && !marked.text().contains(",")
                        ? Optional.of('.')
                        : Optional.empty());
    }

    private Optional<Boolean> dayFirst(FieldTally field) {
        return config.file()
                .dayFirst()
                .or(() -> field.times.evidence().findAny().isPresent() ? only(field.times.evidence()) : usualOrder);
    }

    /** Text sorts and compares unlike numbers and times, so a column that only just missed being one has no order. */
    private Optional<String> whyUnordered(FieldTally field, char mark) {
        if (field.times.mixesZonedAndLocal() && field.times.count() == field.present()) {
            return Optional.of("has no order, because only some of its times have an offset;"
                    + " declared as TIMESTAMPTZ, it has the others in UTC");
        }
        if (field.texts == field.present()
                && field.firstText != null
                && WITH_UNIT.matcher(field.firstText.text()).matches()) {
            return Optional.of(
                    "has no order, because its numbers have a unit, as in " + field.firstText
                            + "; declare it as a DECIMAL to drop a currency sign, or take the unit off with REPLACE, then CAST");
        }
        long numbers = field.hasCodes() ? 0 : field.present() - field.texts - field.booleans - field.times.count();
        long typed = Math.max(numbers, field.mostOfOneType(mark));
        if (isJson() || typed == 0 || typed * 2 < field.present() || field.point.areHugeIntegers()) {
            return Optional.empty();
        }
        String why = field.firstText == null
                ? "its values are of several types or spellings"
                : "it holds " + field.firstText;
        return Optional.of(
                "has no order, because " + why + "; declare its type under columns, or set on_misfit: as_null");
    }

    private static <T> Optional<T> only(Stream<T> answers) {
        List<T> distinct = answers.distinct().toList();
        return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
    }
}
