package dev.mullion.server.shell;

import dev.mullion.engine.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The text of a script, as editors save one: UTF-8 with or without a byte order mark, or UTF-16 with one. */
public final class ScriptFile {
    private static final int MAX_BYTES = 16 << 20;

    private ScriptFile() {}

    static String read(String file) {
        try (InputStream input = Files.newInputStream(Path.of(file))) {
            return read(input);
        } catch (NoSuchFileException missing) {
            throw ErrorCode.INVALID_ARGUMENT.error("there is no file " + file);
        } catch (CharacterCodingException malformed) {
            throw ErrorCode.INVALID_ARGUMENT.error(file + " is not UTF-8, nor UTF-16 with a byte order mark");
        } catch (IOException | InvalidPathException unreadable) {
            throw ErrorCode.INVALID_ARGUMENT.error("cannot read " + file + "; is it a file that this user may read?");
        }
    }

    /** Throws {@link CharacterCodingException} if the bytes are in neither encoding. */
    public static String read(InputStream input) throws IOException {
        byte[] bytes = input.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("the script is larger than " + (MAX_BYTES >> 20) + " MB");
        }
        // UTF-8 never holds these two bytes, and a UTF-16 byte order mark starts with one of them.
        boolean wide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
        Charset charset = wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8;
        String script = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        return script.startsWith("\uFEFF") ? script.substring(1) : script;
    }
}
