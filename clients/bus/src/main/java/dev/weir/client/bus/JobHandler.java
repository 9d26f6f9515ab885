package dev.weir.client.bus;

/** Does a service's work. */
@FunctionalInterface
public interface JobHandler {

    /**
     * Returns the reply.
     *
     * @throws Exception to give the caller {@link NackReason#FAILED}, with up to 200 characters of the message
     */
    Body handle(Job job) throws Exception;
}
