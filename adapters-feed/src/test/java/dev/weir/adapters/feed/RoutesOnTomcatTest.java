package dev.weir.adapters.feed;

import dev.weir.testkit.tomcat.OnTomcat;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The routes' suites again, on Tomcat. A test that is overridden here is left out: it is slow, or it is about
 * what a container does in its own way, which {@link ServletTest} covers. */
@ExtendWith(OnTomcat.class)
class RoutesOnTomcatTest {
    @Nested
    class PollingOnTomcat extends PollingTest {}

    @Nested
    class LongPollOnTomcat extends LongPollTest {
        @Override
        void waitingClientsThatVanishLeaveNoWaiterAndNoConnection(String accept) {}
    }

    @Nested
    class EventStreamOnTomcat extends EventStreamTest {
        @Override
        void aClientThatStopsReadingIsReadNoFurtherForAndResumesWithoutLoss() {}
    }

    @Nested
    class AccessOnTomcat extends AccessTest {}

    @Nested
    class AtomOnTomcat extends AtomTest {}
}
