package dev.weir.application.task;

import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.message.PayloadHook;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Finds the host's code on the stack of a core thread, so that a stall in it is not blamed on storage. */
public final class HostCode {
    private HostCode() {}

    /** Its frame marks the hook on the stack. */
    public static Payload callHook(PayloadHook hook, Message message) throws Exception {
        return hook.apply(message);
    }

    /** Names the callback or hook that the thread is in, if any. */
    static Optional<String> runningOn(Thread thread) {
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        for (int i = 0; i < stack.size(); i++) {
            StackTraceElement frame = stack.get(i);
            if (frame.getClassName().equals(HostCode.class.getName())
                    && frame.getMethodName().equals("callHook")) {
                return Optional.of("the payload hook" + outermostOf(stack.subList(0, i)));
            }
            if (frame.getClassName().equals(CompletableFuture.class.getName())
                    && frame.getMethodName().equals("postComplete")) {
                return Optional.of("a callback" + outermostOf(stack.subList(0, i)) + ", which must not block");
            }
        }
        return Optional.empty();
    }

    /** Prefers a frame that has a line. A method reference leaves only a generated one, which still names its class. */
    private static String outermostOf(List<StackTraceElement> called) {
        return called.stream()
                .filter(frame -> !frame.getClassName().matches("(java|jdk)\\..*"))
                .reduce((inner, outer) -> outer.getLineNumber() > 0 || inner.getLineNumber() <= 0 ? outer : inner)
                .map(frame -> " at " + frame)
                .orElse("");
    }
}
