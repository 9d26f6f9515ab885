package dev.weir.adapters.http;

import dev.weir.domain.reception.Receipt;
import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;

/** What the routes that take readings have in common. */
final class Acknowledgements {
    private static final String PAUSE = "Weir-Pause";

    private Acknowledgements() {}

    /** HTTP takes a body of no stated length for empty, and acknowledging that would lose the reading. */
    static void requireLength(Request request) {
        if (request.header(Headers.CONTENT_LENGTH) == null
                && !"chunked".equalsIgnoreCase(request.header(Headers.TRANSFER_ENCODING))) {
            throw new Problem(HttpStatus.LENGTH_REQUIRED, "the request needs a Content-Length, or a chunked body");
        }
    }

    static Reply replyTo(Receipt receipt) {
        return replyTo(receipt, receipt.status(), Reply.empty(receipt.status()));
    }

    /** Answers a sender that expects its own status when Weir is busy, and its own reply otherwise. */
    static Reply replyTo(Receipt receipt, int busyStatus, Reply accepted) {
        long delayMs = receipt.delay().toMillis();
        Reply reply;
        if (receipt instanceof Receipt.Refused refused) {
            reply = new Problem(receipt.status(), refused.text()).reply();
        } else if (receipt instanceof Receipt.Busy busy) {
            reply = new Problem(busyStatus, busy.cause().text())
                    .with(Headers.RETRY_AFTER, Long.toString(Math.max(1, (delayMs + 999) / 1000)))
                    .reply();
        } else {
            reply = accepted;
        }
        return delayMs == 0 ? reply : reply.with(PAUSE, Long.toString(delayMs));
    }
}
