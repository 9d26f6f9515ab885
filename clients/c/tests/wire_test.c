#include "check.h"
#include "wire.h"

#include <stdlib.h>

#define BYTES(literal) ((weir_frame){literal, sizeof literal - 1})

static bool same(weir_frame a, weir_frame b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

TEST(a_request_has_the_bytes_of_the_specification) {
    uint8_t buffer[WB_HEAD_BYTES];
    CHECK(same(wb_request_head(buffer, 7, 1000, false, "echo"), BYTES("WEIR\1\1\0\0\0\0\0\0\0\7\0\0\3\xE8\0\4echo")));
}

TEST(a_head_is_ignored_if_cut_short_and_read_if_it_has_more) {
    weir_frame job = BYTES("WEIR\1\4\0\0\0\0\0\0\1\2\xFF\xFF\xFF\xFF\4echomore");
    for (size_t size = 1; size <= job.size; size++) {
        /* A copy of the exact size, so that the sanitizer sees a read past its end. */
        void *copy = memcpy(malloc(size), job.data, size);
        wb_head head = wb_read_head((weir_frame){copy, size});
        CHECK_EQUAL(head.command, size < job.size - 4 ? WB_UNKNOWN : WB_JOB);
        CHECK(head.command == WB_UNKNOWN ||
              (head.id == 258 && head.time_left_ms == UINT32_MAX && same(head.text, weir_text("echo"))));
        free(copy);
    }
}

TEST(a_name_must_be_utf8_without_control_characters) {
    static const char *const BAD[] = {"",         "a\n",          "\x7F",     "\xC2\x85",        "caf\xE9",
                                      "\xC0\xAF", "\xED\xA0\x80", "\xE2\x82", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < sizeof BAD / sizeof *BAD; i++) {
        CHECK_EQUAL(wb_check_name(BAD[i]), WEIR_INVALID);
    }
    CHECK_OK(wb_check_name("Zähler 水 \xF0\x9F\x9A\x97"));
    char name[WB_MAX_NAME_BYTES + 2] = {0};
    CHECK_OK(wb_check_name(memset(name, 'n', WB_MAX_NAME_BYTES)));
    CHECK_EQUAL(wb_check_name(memset(name, 'n', WB_MAX_NAME_BYTES + 1)), WEIR_INVALID);
}

TEST(a_failure_is_cut_between_characters) {
    char text[4 * 300 + 1] = "";
    for (int i = 0; i < 300; i++) {
        strcat(text, "\xF0\x9F\x9A\x97");
    }
    uint8_t buffer[WB_HEAD_BYTES];
    CHECK_EQUAL(wb_fail_head(buffer, 1, text).size, 14 + 4 * 200);
}
