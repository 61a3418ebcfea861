package dev.mullion.connectors.http;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** A response's bytes. They are held deflated, since every page of a table stays in memory while it is read. */
final class PageBody {
    private final byte[] deflated;
    private final long size;
    private final HashCode digest;

    private PageBody(byte[] deflated, long size, HashCode digest) {
        this.deflated = deflated;
        this.size = size;
        this.digest = digest;
    }

    InputStream open() {
        return new InflaterInputStream(new ByteArrayInputStream(deflated));
    }

    long size() {
        return size;
    }

    HashCode digest() {
        return digest;
    }

    /** Takes in a body, and stops the transfer as soon as it passes the limit. */
    static final class Receiver implements HttpResponse.BodySubscriber<PageBody> {
        private final long limit;
        private final CompletableFuture<PageBody> result = new CompletableFuture<>();
        private final ByteArrayOutputStream held = new ByteArrayOutputStream();
        private final Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        private final DeflaterOutputStream packing = new DeflaterOutputStream(held, deflater, 1 << 13);
        private final Hasher hasher = Hashing.murmur3_128().newHasher();
        private Flow.@Nullable Subscription subscription;
        private long size;
        private volatile boolean overflowed;

        Receiver(long limit) {
            this.limit = limit;
        }

        @Override
        public void onSubscribe(Flow.Subscription started) {
            subscription = started;
            started.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            try {
                for (ByteBuffer buffer : buffers) {
                    byte[] bytes = new byte[buffer.remaining()];
                    buffer.get(bytes);
                    size += bytes.length;
                    if (size > limit) {
                        overflowed = true;
                        throw new IOException("the body is too large");
                    }
                    hasher.putBytes(bytes);
                    packing.write(bytes);
                }
            } catch (IOException failure) {
                result.completeExceptionally(failure);
                Objects.requireNonNull(subscription).cancel();
            }
        }

        @Override
        public void onError(Throwable failure) {
            result.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            try {
                packing.finish();
                deflater.end();
                result.complete(new PageBody(held.toByteArray(), size, hasher.hash()));
            } catch (IOException failure) {
                result.completeExceptionally(failure);
            }
        }

        @Override
        public CompletionStage<PageBody> getBody() {
            return result;
        }

        boolean overflowed() {
            return overflowed;
        }
    }
}
