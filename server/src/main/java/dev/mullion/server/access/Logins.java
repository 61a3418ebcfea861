package dev.mullion.server.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks names and passwords. HTTP Basic sends the password with every request, so one that was right is remembered as
 * a keyed digest, and only its first use pays for the slow hash. Thread-safe.
 */
public final class Logins {
    static final int FREE_FAILURES = 5;
    static final int FREE_FAILURES_OF_ADDRESS = 50;

    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
    private static final int MOST_WAITING = 128;

    /** The name is a digest, since a client chooses its length. */
    private record Attempt(String address, HashCode name) {}

    /** A login that was right, with the {@link #token} of the very password that it matched. */
    public record Proof(User user, String token) {}

    private final HashFunction keyed = Hashing.hmacSha256(randomKey());

    /** One hash at a time, so that guesses cannot take every core from the queries. */
    private final ReentrantLock hashing = new ReentrantLock(true);

    private volatile Map<String, Account> accounts = Map.of();

    // All guarded by this.
    private final Map<PasswordHash, HashCode> proven = new HashMap<>();
    private final Throttle<Attempt> byName;
    private final Throttle<String> byAddress;
    private final Cache<Attempt, Boolean> welcomed =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(100_000).build();

    public Logins(List<Account> accounts) {
        this(accounts, Ticker.systemTicker());
    }

    Logins(List<Account> accounts, Ticker clock) {
        byName = new Throttle<>(FREE_FAILURES, clock);
        byAddress = new Throttle<>(FREE_FAILURES_OF_ADDRESS, clock);
        replace(accounts);
    }

    public synchronized void replace(List<Account> all) {
        accounts = all.stream()
                .collect(Collectors.toUnmodifiableMap(account -> account.user().name(), each -> each));
        proven.keySet().retainAll(all.stream().map(Account::password).collect(Collectors.toSet()));
    }

    /** False when there are no users, and so everyone is the operator. */
    public boolean required() {
        return !accounts.isEmpty();
    }

    /**
     * What stands for a login of this user until their password changes or the server restarts; empty if there is no
     * such user now. It cannot be made without this object's key.
     */
    public Optional<String> token(String name) {
        Map<String, Account> now = accounts;
        if (now.isEmpty()) {
            return name.equals(User.OPERATOR.name()) ? Optional.of(name) : Optional.empty();
        }
        return Optional.ofNullable(now.get(name)).map(this::token);
    }

    private String token(Account account) {
        return digest(account.password().text() + account.user().name()).toString();
    }

    /** The proof, or an error that is the same for a wrong name as for a wrong password, and takes as long. */
    public Proof check(String name, String password, String address) {
        Map<String, Account> now = accounts;
        Account account = now.get(name);
        Attempt attempt = new Attempt(address, digest(name));
        HashCode offered = digest(password);
        boolean counted;
        synchronized (this) {
            requireNoPause(attempt);
            if (account != null && isProven(account, offered)) {
                return welcome(account, attempt, offered);
            }
            // A wrong guess at a remembered password counts before it queues, or many could be sent at once.
            counted = account != null && proven.containsKey(account.password());
            if (counted) {
                count(attempt);
            }
        }
        if (hashing.getQueueLength() >= MOST_WAITING) {
            throw ErrorCode.BUSY.error("busy: too many logins are being checked");
        }
        hashing.lock();
        try {
            if (!counted) {
                requireNoPause(attempt);
            }
            PasswordHash hash = hashOf(name, now);
            boolean right = (account != null && isProven(account, offered))
                    || (password.length() <= PasswordHash.LONGEST_PASSWORD && hash.matches(password));
            if (account != null && right) {
                return welcome(account, attempt, offered);
            }
            if (!counted) {
                count(attempt);
            }
        } finally {
            hashing.unlock();
        }
        throw failure(account, address);
    }

    /** Begins a login by SCRAM, unless the name's hash can check only a clear password. An unknown name looks like some known one. */
    public Optional<ScramExchange> scram(String name) {
        return Optional.of(hashOf(name, accounts))
                .filter(hash -> hash.serverKey().isPresent())
                .map(ScramExchange::new);
    }

    /** As {@link #check}, for the last message of an exchange that was begun for this name. */
    public synchronized Proof check(String name, ScramExchange exchange, String clientFinal, String address) {
        Account account = accounts.get(name);
        Attempt attempt = new Attempt(address, digest(name));
        requireNoPause(attempt);
        if (exchange.isProvenBy(clientFinal) && account != null && exchange.isFor(account.password())) {
            return welcome(account, attempt);
        }
        count(attempt);
        throw failure(account, address);
    }

    private static MullionException failure(@Nullable Account account, String address) {
        // An unknown name may be a password typed in the wrong field.
        LOG.warn(
                "A login as {} from {} failed",
                account == null ? "an unknown user" : account.user().name(),
                address);
        return ErrorCode.LOGIN_FAILED.error("the user name or the password is wrong");
    }

    private synchronized boolean isProven(Account account, HashCode offered) {
        HashCode known = proven.get(account.password());
        return known != null && MessageDigest.isEqual(known.asBytes(), offered.asBytes());
    }

    private synchronized Proof welcome(Account account, Attempt attempt, HashCode offered) {
        proven.put(account.password(), offered);
        return welcome(account, attempt);
    }

    private synchronized Proof welcome(Account account, Attempt attempt) {
        welcomed.put(attempt, true);
        return new Proof(account.user(), token(account));
    }

    private synchronized void count(Attempt attempt) {
        byName.fail(attempt);
        byAddress.fail(attempt.address());
    }

    /** Many may share an address, so its pause spares those who have logged in from it before. */
    private synchronized void requireNoPause(Attempt attempt) {
        Duration pause = byName.pause(attempt);
        if (pause.isZero() && welcomed.getIfPresent(attempt) == null) {
            pause = byAddress.pause(attempt.address());
        }
        if (!pause.isZero()) {
            throw ErrorCode.LOGIN_FAILED.error("too many failed logins; try again in "
                    + pause.plusNanos(999_999_999).toSeconds() + " s");
        }
    }

    /** The name's hash, or a decoy that stays the same for as long as the accounts do. */
    private static PasswordHash hashOf(String name, Map<String, Account> known) {
        PasswordHash decoy = known.values().stream()
                .map(account -> account.password().decoy(name))
                .min(Comparator.comparing(PasswordHash::digest))
                .orElseThrow(() -> ErrorCode.LOGIN_FAILED.error("the server has no users any more; connect again"));
        return Optional.ofNullable(known.get(name)).map(Account::password).orElse(decoy);
    }

    private HashCode digest(String text) {
        return keyed.hashString(text, StandardCharsets.UTF_8);
    }

    private static byte[] randomKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return key;
    }
}
