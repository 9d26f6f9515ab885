package dev.weir.adapters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Sha256;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.message.Message;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The deduplication keys of keyed readings, which the identity index cannot find again because a resend may carry
 * another time. Keys are hashes, so in one large index each would land on another page. They are kept in {@linkplain
 * KeyGeneration generations} instead: a new key is written to the small young one, and filters keep it out of the rest.
 */
final class ReadingKeys {
    private ReadingKeys() {}

    /** Returns the arrivals without the keyed ones that are stored or come twice, and stores the others' keys. */
    static List<Arrival> claim(Transaction transaction, List<Arrival> arrivals) throws SQLException {
        // Sorted, so that neighbouring keys share the index's pages.
        var firstByKey = new TreeMap<Fingerprint, Integer>();
        for (int i = 0; i < arrivals.size(); i++) {
            Message message = arrivals.get(i).message();
            if (message.kind() == IdentityKind.KEYED) {
                firstByKey.putIfAbsent(key(message.device(), message.fingerprint()), i);
            }
        }
        if (firstByKey.isEmpty()) {
            return arrivals;
        }
        List<KeyGeneration> generations = KeyGeneration.all(transaction);
        List<Fingerprint> keys = List.copyOf(firstByKey.keySet());
        for (KeyGeneration generation : generations) {
            generation.find(transaction, keys).forEach(firstByKey::remove);
        }
        generations.get(generations.size() - 1).insert(transaction, firstByKey.keySet());
        Set<Integer> claimed = new HashSet<>(firstByKey.values());
        return IntStream.range(0, arrivals.size())
                .filter(i -> arrivals.get(i).message().kind() != IdentityKind.KEYED || claimed.contains(i))
                .mapToObj(arrivals::get)
                .toList();
    }

    static void forget(Transaction transaction, List<Fingerprint> keys) {
        if (!keys.isEmpty()) {
            List<Fingerprint> sorted = keys.stream().sorted().toList();
            KeyGeneration.all(transaction).forEach(generation -> generation.delete(transaction, sorted));
        }
    }

    /** Returns the first 128 bits of SHA-256 over fingerprint and device id. Stored data depends on this formula. */
    static Fingerprint key(DeviceId device, Fingerprint fingerprint) {
        return Fingerprint.fromBytes(
                Sha256.of(fingerprint.toBytes(), device.value().getBytes(UTF_8)));
    }
}
