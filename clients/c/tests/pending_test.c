#include "check.h"
#include "pending.h"

#include <stdlib.h>

TEST(pending_calls_agree_with_a_plain_array_through_random_changes) {
    enum {
        CALLS = 500
    };
    static wb_call calls[CALLS];
    bool is_in[CALLS] = {false};
    wb_pending pending = {0};
    unsigned seed = 5;
    for (uint64_t step = 0; step < 10000; step++) {
        int chosen = rand_r(&seed) % CALLS;
        wb_call *call = &calls[chosen];
        if (is_in[chosen]) {
            CHECK(wb_pending_find(&pending, call->outcome.id) == call);
            wb_pending_remove(&pending, call);
            CHECK(wb_pending_find(&pending, call->outcome.id) == NULL);
        } else {
            *call = (wb_call){.outcome.id = step, .deadline = rand_r(&seed) % 1000};
            CHECK(wb_pending_add(&pending, call));
        }
        is_in[chosen] = !is_in[chosen];
        int64_t earliest = INT64_MAX;
        for (int i = 0; i < CALLS; i++) {
            earliest = is_in[i] && calls[i].deadline < earliest ? calls[i].deadline : earliest;
        }
        CHECK_EQUAL(pending.count == 0 ? INT64_MAX : wb_pending_earliest(&pending)->deadline, earliest);
    }
    wb_pending_free(&pending);
}
