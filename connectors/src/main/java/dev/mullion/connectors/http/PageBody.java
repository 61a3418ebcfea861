package dev.mullion.connectors.http;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteSource;
import com.google.common.io.ByteStreams;
import dev.mullion.engine.scope.Holding;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** A response's bytes. They are held deflated, since every page of a table stays in memory while it is read. */
record PageBody(ByteSource deflated, long size, HashCode digest) {
    private static final long STEP_BYTES = 1 << 20;

    /** Reads the bytes, on the account of the statement that wants them. */
    static PageBody read(InputStream content, Holding holding) throws IOException {
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        HashingInputStream hashed = new HashingInputStream(Hashing.murmur3_128(), content);
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (DeflaterOutputStream packing = new DeflaterOutputStream(held, deflater, 1 << 13)) {
            long size = 0;
            for (long step = STEP_BYTES; step == STEP_BYTES; size += step) {
                int before = held.size();
                step = ByteStreams.limit(hashed, STEP_BYTES).transferTo(packing);
                holding.add(held.size() - before);
            }
            int before = held.size();
            packing.finish();
            holding.add(held.size() - before);
            return new PageBody(ByteSource.wrap(held.toByteArray()), size, hashed.hash());
        } finally {
            deflater.end();
        }
    }

    InputStream open() throws IOException {
        return new InflaterInputStream(deflated.openStream());
    }
}
