package dev.mullion.connectors.file.table;

import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.value.Survey;

/** One of the files or pages of a table. */
public record TablePart(RecordInput input, Survey survey) {}
