package dev.mullion.server.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadinessTest {
    @Test
    void aHeapIsFullOnlyWhileWhatFillsItLives() throws Exception {
        Process process = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-Xmx64m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Filler.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo("false true false");
        assertThat(process.waitFor()).isZero();
    }

    /** Says whether its heap is full before it fills most of it, after, and once it has let go. */
    static final class Filler {
        private Filler() {}

        public static void main(String[] arguments) {
            boolean before = Readiness.isHeapFull();
            List<byte[]> held = new ArrayList<>();
            while (held.size() < 800) {
                held.add(new byte[64 << 10]);
            }
            System.gc();
            boolean filled = Readiness.isHeapFull();
            held.clear();
            System.gc();
            System.out.print(before + " " + filled + " " + Readiness.isHeapFull());
        }
    }
}
