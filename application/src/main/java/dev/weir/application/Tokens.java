package dev.weir.application;

import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Scope;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.internal.Text;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Issuing and checking consumer tokens. All calls but {@link #cached} and {@link #lastKnownMonitor} block, and throw
 * {@link StorageException} if storage fails. A revocation takes effect at once on its own node, and within about a second
 * on the others: three, on one without {@link Role#FEEDS}.
 */
public final class Tokens {
    public static final int MAX_TOKENS = 1000;

    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Storage storage;
    private final TimeSource time;
    // By the hash of the secret. Only existing tokens are cached, which bounds it.
    private final Map<String, Grant> grants = new ConcurrentHashMap<>();

    Tokens(Storage storage, TimeSource time) {
        this.storage = storage;
        this.time = time;
    }

    /** Makes a token for whole feeds, as {@link #issue(String, Scope)} does. */
    public Issued issue(String name, Set<FeedName> read, Set<FeedName> append) {
        return issue(name, Scope.ofFeeds(read, append));
    }

    /**
     * Makes a token. Its feeds must exist; its devices need not.
     *
     * @throws UnknownFeedException if a feed does not
     * @throws ConflictException if the name is taken, or there are {@value #MAX_TOKENS} tokens
     */
    public Issued issue(String name, Scope scope) {
        String secret = ConsumerToken.newSecret();
        var token = new ConsumerToken(name, ConsumerToken.hash(secret), scope, time.wallMs());
        for (FeedName feed : scope.append()) {
            if (feed.isBuiltIn()) {
                throw new IllegalArgumentException("no token can append to " + feed + ": Weir fills it itself");
            }
        }
        Stream.concat(scope.read().stream(), scope.append().stream()).forEach(storage.feeds()::describe);
        if (list().size() >= MAX_TOKENS) {
            throw new ConflictException("there are " + MAX_TOKENS + " tokens, which is the limit");
        }
        if (!storage.tokens().add(token)) {
            throw new ConflictException("there is a token " + Text.quote(name) + " already");
        }
        return new Issued(token, secret);
    }

    /** Returns the tokens in the order of their names. */
    public List<ConsumerToken> list() {
        return storage.tokens().list();
    }

    /** Revokes the token, and tells whether there was one. */
    public boolean revoke(String name) {
        boolean removed = storage.tokens().remove(name);
        confirmGrants();
        return removed;
    }

    /** Answers from the cache. An empty result means only that {@link #find} must be asked. */
    public Optional<Grant> cached(String secret) {
        return Optional.ofNullable(grants.get(ConsumerToken.hash(secret)))
                .filter(grant -> time.monotonicNanos() - grant.confirmedAtNanos() < TRUSTED_NANOS);
    }

    /**
     * Returns a monitor token that was valid when storage last answered, however long ago. It is for when {@link #find}
     * fails, since metrics are needed most during an outage. No token that opens data is trusted like this.
     */
    public Optional<Grant> lastKnownMonitor(String secret) {
        return Optional.ofNullable(grants.get(ConsumerToken.hash(secret)))
                .filter(grant -> grant.token().scope().monitor());
    }

    /** Returns nothing if no token has this secret. */
    public Optional<Grant> find(String secret) {
        return cached(secret).or(() -> load(ConsumerToken.hash(secret)));
    }

    // Under one lock with confirmGrants, or a token read just before its revocation could be cached just after.
    private synchronized Optional<Grant> load(String hash) {
        long nowNanos = time.monotonicNanos();
        ConsumerToken token = storage.tokens().find(hash).orElse(null);
        if (token == null) {
            withdraw(hash);
            return Optional.empty();
        }
        Grant grant = grants.computeIfAbsent(hash, absent -> new Grant(token, nowNanos));
        grant.confirm(nowNanos);
        return Optional.of(grant);
    }

    private void withdraw(String hash) {
        Grant grant = grants.remove(hash);
        if (grant != null) {
            grant.revoke();
        }
    }

    /** Checks each grant against storage, in one query. */
    synchronized int confirmGrants() {
        if (grants.isEmpty()) {
            return 0;
        }
        long nowNanos = time.monotonicNanos();
        Set<String> standing = list().stream().map(ConsumerToken::secretHash).collect(Collectors.toSet());
        grants.forEach((hash, grant) -> {
            if (standing.contains(hash)) {
                grant.confirm(nowNanos);
            } else {
                withdraw(hash);
            }
        });
        return 0;
    }

    /** A new token, and its secret, which is kept nowhere and cannot be retrieved later. */
    public record Issued(ConsumerToken token, String secret) {
        @Override
        public String toString() {
            return "Issued[" + token.name() + "]";
        }
    }
}
