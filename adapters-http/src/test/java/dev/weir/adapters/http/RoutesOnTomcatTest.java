package dev.weir.adapters.http;

import dev.weir.testkit.tomcat.OnTomcat;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The routes' suites again, on Tomcat. A test that is overridden here is left out: it is slow, or it is about
 * what a container does in its own way, which {@link ServletTest} covers. */
@ExtendWith(OnTomcat.class)
class RoutesOnTomcatTest {
    @Nested
    class BodiesOnTomcat extends BodiesTest {
        @Override
        void aClientThatAsksFirstIsRefusedBeforeItSendsItsBody() {}

        @Override
        void aBodyThatNeverEndsGets408AndItsConnectionIsClosed() {}

        @Override
        void aRefusedBodyThatNeverEndsDoesNotHoldItsConnection() {}

        @Override
        void aTruncatedBodyIsNeverStaged() {}

        @Override
        void pipelinedRequestsMayHaveBlankLinesBetweenThemButNotEndlessOnes() {}
    }

    @Nested
    class ReadingsOnTomcat extends ReadingsTest {
        @Override
        void requestsSentBehindEachOtherAreAnsweredInOrder() {}
    }

    @Nested
    class EventsOnTomcat extends EventsTest {}

    @Nested
    class SourceRoutesOnTomcat extends SourceRoutesTest {
        @Override
        void influxDbsOwnClientsWriteByBothApis() {}
    }
}
