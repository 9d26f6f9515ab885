package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.PATIENCE;
import static dev.weir.client.bus.RealBus.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PublishingTest {
    @RegisterExtension
    final RealBus bus = new RealBus();

    private final List<String> heard = new CopyOnWriteArrayList<>();

    @BeforeEach
    void start() {
        bus.start();
    }

    @Test
    void aPublisherThatOpensPublishesOnceAndClosesIsHeard() throws Exception {
        subscriber("once", this::note);

        for (int i = 0; i < 40; i++) {
            try (BusClient publisher = bus.open(builder -> builder.linger(PATIENCE))) {
                publisher.publish("once", Body.of(Integer.toString(i)));
            }
        }

        until(() -> heard.size() == 40);
        assertThat(heard).doesNotHaveDuplicates();
    }

    @Test
    void aTopicThatIsNotTextKeepsItsBytes() {
        var publication = new Publication(new byte[] {(byte) 0xff, 0}, Body.EMPTY);

        publication.topicBytes()[0] = 1;

        assertThat(publication.topicBytes()).containsExactly(0xff, 0);
    }

    @Test
    void eachSubscriptionGetsTheTopicsUnderItsPrefixUntilItEnds() throws Exception {
        BusClient client = subscriber("", this::note);
        client.subscribe("Räder/", publication -> heard.add("again"));
        client.sync(PATIENCE);

        client.publish("Räder/1", Body.of("a"));
        client.publish("Räder", Body.EMPTY);
        until(() -> heard.contains("Räder="));
        client.unsubscribe("Räder/");
        client.publish("Räder/2", Body.of("b"));
        client.publish("end", Body.of("c"));

        until(() -> heard.contains("end=c"));
        assertThat(heard).containsExactly("Räder/1=a", "again", "Räder=", "Räder/2=b", "end=c");
    }

    @Test
    void hundredsOfChangesToSubscriptionsAreEachConfirmedAndLeaveNothingBehind() throws Exception {
        String longest = "t".repeat(1_024);
        BusClient client = subscriber(longest, this::note);
        for (int i = 0; i < 300; i++) {
            client.subscribe("n" + i, this::note);
            client.sync(PATIENCE);
            assertThat(bus.stats().subscriptions()).isEqualTo(2);
            client.unsubscribe("n" + i);
        }

        client.publish(longest, Body.EMPTY);

        until(() -> heard.size() == 1);
        assertThat(client.status().connectionsLost()).isZero();
    }

    @Test
    void aHandlerThatThrowsStillGetsTheNextPublication() throws Exception {
        BusClient client = subscriber("n", publication -> {
            note(publication);
            throw new AssertionError("thrown on purpose");
        });

        client.publish("n", Body.of("1"));
        client.publish("n", Body.of("2"));

        until(() -> heard.size() == 2);
        assertThat(heard).containsExactly("n=1", "n=2");
    }

    @Test
    void aPublicationThatIsTooLargeCostsNoOther() throws Exception {
        bus.stop();
        BusClient client = bus.open(builder -> builder);
        Body much = Body.of(new byte[2_000]);
        client.publish("size", much);
        client.publish("size", Body.of("small"));

        bus.start(builder -> builder.maxMessageBytes(1_024));

        until(() -> bus.stats().published() == 1);
        assertThat(client.status().publicationsRefused()).isEqualTo(1);
        assertThat(client.status().connectionsLost()).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> client.publish("size", much))
                .withMessage("the message takes 2015 bytes; the bus's limit is 1024");
    }

    @Test
    void aStalledSubscriberCountsWhatItMissedWhileAnotherLosesNothing() throws Exception {
        int messages = 5_000;
        BusClient healthy =
                subscriber("n", publication -> heard.add(publication.body().text()));
        BusClient stalled = bus.connect(builder -> builder.queueBytes(10_000));
        var release = new CompletableFuture<Void>();
        var handled = new AtomicInteger();
        stalled.subscribe("n", publication -> {
            release.join();
            handled.incrementAndGet();
        });
        stalled.sync(PATIENCE);
        List<String> texts =
                IntStream.range(0, messages).mapToObj(Integer::toString).toList();

        texts.forEach(text -> healthy.publish("n", Body.of(text)));
        until(() -> heard.size() == messages && stalled.status().publicationsMissed() > 0);
        release.complete(null);

        until(() -> handled.get() + stalled.status().publicationsMissed() == messages);
        assertThat(heard).isEqualTo(texts);
        assertThat(stalled.status().connectionsLost()).isZero();
    }

    private BusClient subscriber(String prefix, Consumer<Publication> handler) throws Exception {
        BusClient client = bus.connect();
        client.subscribe(prefix, handler);
        client.sync(PATIENCE);
        return client;
    }

    private void note(Publication publication) {
        heard.add(publication.topic() + "=" + publication.body().text());
    }
}
