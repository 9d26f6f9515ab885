package dev.weir.testkit.fault;

import dev.weir.domain.failure.StorageException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happens in place of a call to a storage port. */
@FunctionalInterface
public interface Fault {

    /** The call fails, and has no effect. */
    Fault FAIL = call -> {
        throw new StorageException("injected failure");
    };

    /** The call takes effect, but its caller sees a failure: a commit whose outcome is unknown. */
    Fault LOSE_ANSWER = call -> {
        call.proceed();
        throw new StorageException("injected loss of the answer");
    };

    @Nullable
    Object instead(Call call);

    /** Runs the action, then the call. */
    static Fault before(Runnable action) {
        return call -> {
            action.run();
            return call.proceed();
        };
    }

    /** A call that has not been made yet. */
    interface Call {

        /** Returns the port and method, such as {@code staging.append}. */
        String operation();

        List<@Nullable Object> arguments();

        @Nullable
        Object proceed();
    }
}
