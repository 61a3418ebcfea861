package dev.mullion.connectors.file.value;

import dev.mullion.connectors.config.FileConfig;

/** One thread's scanners. */
record Scanners(NumberScanner point, NumberScanner comma, TimeScanner time) {
    Scanners(FileConfig config) {
        this(new NumberScanner('.'), new NumberScanner(','), new TimeScanner(config));
    }
}
