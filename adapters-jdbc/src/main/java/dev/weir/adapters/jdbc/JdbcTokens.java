package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.TOKENS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.device.DevicePrefixes;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Scope;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Record;
import org.jooq.impl.DSL;

final class JdbcTokens implements ConsumerTokens {
    private final Database database;

    JdbcTokens(Database database) {
        this.database = database;
    }

    @Override
    public boolean add(ConsumerToken token) {
        Scope scope = token.scope();
        return database.write(transaction -> {
            if (lockAndFind(transaction, token.name())) {
                return false;
            }
            transaction
                    .sql()
                    .insertInto(TOKENS)
                    .set(TOKENS.NAME, token.name())
                    .set(TOKENS.SECRET_HASH, token.secretHash())
                    .set(TOKENS.READ_FEEDS, joined(scope.read()))
                    .set(TOKENS.APPEND_FEEDS, joined(scope.append()))
                    .set(TOKENS.DEVICE_PREFIXES, joined(scope.devices()))
                    .set(TOKENS.IS_MONITOR, scope.monitor())
                    .set(TOKENS.CREATED_AT, token.createdAtMs())
                    .execute();
            return true;
        });
    }

    @Override
    public Optional<ConsumerToken> find(String secretHash) {
        return fetch(TOKENS.SECRET_HASH.eq(secretHash)).stream().findFirst();
    }

    @Override
    public List<ConsumerToken> list() {
        return fetch(DSL.noCondition());
    }

    @Override
    public boolean remove(String name) {
        return database.write(transaction -> {
            boolean found = lockAndFind(transaction, name);
            transaction.sql().deleteFrom(TOKENS).where(TOKENS.NAME.eq(name)).execute();
            return found;
        });
    }

    /** Takes the ledger's lock, since a token that is absent has no row to lock. */
    private static boolean lockAndFind(Transaction transaction, String name) {
        Ledger.lock(transaction);
        return transaction.sql().fetchExists(TOKENS, TOKENS.NAME.eq(name));
    }

    private List<ConsumerToken> fetch(Condition which) {
        return database.read(transaction -> transaction
                .sql()
                .selectFrom(TOKENS)
                .where(which)
                .orderBy(TOKENS.NAME)
                .fetch(JdbcTokens::token));
    }

    private static ConsumerToken token(Record row) {
        var scope = new Scope(
                feeds(row.get(TOKENS.READ_FEEDS)),
                feeds(row.get(TOKENS.APPEND_FEEDS)),
                prefixes(row.get(TOKENS.DEVICE_PREFIXES)),
                row.get(TOKENS.IS_MONITOR));
        return new ConsumerToken(row.get(TOKENS.NAME), row.get(TOKENS.SECRET_HASH), scope, row.get(TOKENS.CREATED_AT));
    }

    private static String joined(Set<FeedName> feeds) {
        return feeds.stream().map(FeedName::value).sorted().collect(Collectors.joining(","));
    }

    private static Set<FeedName> feeds(String joined) {
        return joined.isEmpty()
                ? Set.of()
                : Stream.of(joined.split(",")).map(FeedName::of).collect(Collectors.toSet());
    }

    /** A prefix may have any character, a comma too. */
    private static String joined(DevicePrefixes devices) {
        return devices.values().stream()
                .map(prefix -> URLEncoder.encode(prefix, UTF_8))
                .collect(Collectors.joining(","));
    }

    private static DevicePrefixes prefixes(String joined) {
        return joined.isEmpty()
                ? DevicePrefixes.ALL
                : DevicePrefixes.of(Stream.of(joined.split(","))
                        .map(prefix -> URLDecoder.decode(prefix, UTF_8))
                        .toList());
    }
}
