package dev.weir.adapters.cli.files;

import java.io.IOException;

/** A date shows that the time format has day and month the wrong way round, so the rows that did fit it were misread. */
public final class DayAndMonthException extends IOException {
    private static final long serialVersionUID = 1;

    DayAndMonthException(String message) {
        super(message);
    }
}
