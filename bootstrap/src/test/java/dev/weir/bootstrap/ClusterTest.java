package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.bootstrap.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
        value = StoreKind.class,
        names = {"MARIADB", "POSTGRESQL"})
class ClusterTest {
    private final String database;
    private final List<Server> servers = new ArrayList<>();

    @TempDir
    Path data;

    ClusterTest(StoreKind kind) {
        database = kind.newDatabase();
    }

    @AfterEach
    void stop() {
        servers.forEach(Server::close);
    }

    @Test
    void aReaderWaitingOnOneNodeGetsWhatASecondReceivedAndAThirdSettled() throws Exception {
        Api reader = node("feeds");
        Api receiver = node("receive");
        node("settle");

        try (Stream<String> stream = new FeedReads(reader).openStream("readings?lastEventId=now")) {
            assertThat(receiver.postReading("meter", "1", "{\"kwh\":7}")).isEqualTo(202);

            Iterator<String> events = stream.filter(line -> line.startsWith("data: {\"specversion\""))
                    .iterator();
            String event = events.next().substring("data: ".length());
            assertThat(new ObjectMapper().readTree(event).required("data")).hasToString("{\"kwh\":7}");
        }
    }

    @Test
    void aResendToAnotherNodeIsStoredOnce() throws Exception {
        Api one = node("receive,settle");
        Api other = node("receive,settle");

        assertThat(one.postReading("meter", "1", "{}")).isEqualTo(202);
        assertThat(other.postReading("meter", "1", "{}")).isEqualTo(202);

        await().until(() -> other.count("duplicates") == 1);
        assertThat(other.count("stored")).isOne();
    }

    @Test
    void aDeviceDisabledOnOneNodeIsRefusedByAnotherThatHadItCached() throws Exception {
        Api operator = node("settle");
        Api receiver = node("receive");
        assertThat(operator.admin("PUT", "/devices/meter", "{}").statusCode()).isEqualTo(201);
        assertThat(send(receiver)).isEqualTo(202);

        operator.admin("PUT", "/devices/meter", "{\"enabled\":false}");

        await().until(() -> send(receiver) == 403);
    }

    @Test
    void whatOneNodeStagedCountsAgainstTheBacklogLimitOfAnotherUntilAThirdSettlesIt() throws Exception {
        Api one = node("receive", "--max-backlog", 1000);
        Api other = node("receive", "--max-backlog", 10);
        for (int i = 0; i < 10; i++) {
            assertThat(send(one)).isEqualTo(202);
        }

        await().until(() ->
                other.get("/status").at("/throttling/stage").asText().equals("refusing"));
        assertThat(send(other)).isEqualTo(503);

        node("settle");
        await().until(() -> send(other) == 202);
    }

    @Test
    void anErasureAskedOfOneNodeIsDoneByAnotherAndClearsTheCachesOfAThird() throws Exception {
        Api operator = node("receive");
        Api reader = node("feeds");
        node("settle");
        assertThat(send(operator)).isEqualTo(202);
        await().until(() -> reader.get("/feeds/readings").size() == 1);

        assertThat(operator.admin("DELETE", "/devices/meter", "").statusCode()).isEqualTo(202);

        await().until(() -> reader.get("/feeds/readings").isEmpty());
    }

    @Test
    void aSettlerThatStopsHandsOverWithoutWaitingForItsTerm() throws Exception {
        Api first = node("receive,settle", "--lease-term", "1h");
        assertThat(send(first)).isEqualTo(202);
        await().until(() -> first.count("stored") == 1);
        Api second = node("receive,settle");

        servers.get(0).close();

        assertThat(send(second)).isEqualTo(202);
        await().until(() -> second.count("stored") == 2);
    }

    @Test
    void settlingFromCronWorksWhileANodeHoldsTheLease() throws Exception {
        Api settler = node("receive,settle");
        assertThat(send(settler)).isEqualTo(202);

        Outcome outcome =
                Outcome.of("settle", "--once", "--data", data, "--db", database, "--unknown-devices", "register");

        assertThat(outcome.status()).isZero();
        assertThat(settler.count("stored")).isOne();
    }

    private Api node(String roles, Object... more) throws IOException {
        Stream<Object> flags = Stream.of("--db", database, "--roles", roles, "--unknown-devices", "register");
        servers.add(Servers.start(data, Stream.concat(flags, Stream.of(more)).toArray()));
        return Api.of(servers.get(servers.size() - 1));
    }

    private static int send(Api node) throws Exception {
        return node.postReading("meter", UUID.randomUUID().toString(), "{}");
    }
}
