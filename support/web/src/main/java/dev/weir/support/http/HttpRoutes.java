package dev.weir.support.http;

/** Routes for a {@code WeirServlet}. The builders {@code HttpApi} and {@code FeedRoutes} make them; do not implement it. */
public interface HttpRoutes extends AutoCloseable {
    /** Answers the clients that are waiting. It takes at most two seconds, and may be repeated. */
    @Override
    void close();
}
