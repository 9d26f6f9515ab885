#!/usr/bin/env python3
"""Serves, requests, publishes and subscribes through libweir-bus, with only the standard library.

Usage: with_ctypes.py [BROKER PUBLISH SUBSCRIBE], while the example worker runs.
"""
import ctypes as c
import queue
import sys
import threading

OK, CLOSED, REPLIED = 0, 5, 0
PATIENCE_MS = 30_000


class Frame(c.Structure):
    _fields_ = [("data", c.POINTER(c.c_char)), ("size", c.c_size_t)]

    @classmethod
    def of(cls, text):
        data = text.encode()
        return cls(c.create_string_buffer(data), len(data))

    def text(self):
        return self.data[: self.size].decode(errors="replace")


BODY = [("frames", c.POINTER(Frame)), ("count", c.c_size_t)]


class Options(c.Structure):
    _fields_ = [
        *((name, c.c_char_p) for name in ("host", "broker", "publish", "subscribe", "username", "password")),
        ("heartbeat_ms", c.c_uint32),
        ("linger_ms", c.c_uint32),
        ("max_calls", c.c_size_t),
        ("queue_bytes", c.c_size_t),
    ]


class Publication(c.Structure):
    _fields_ = [("topic", Frame), *BODY]


class Request(c.Structure):
    _fields_ = [("service", c.c_char_p), *BODY, ("timeout_ms", c.c_uint32), ("resend", c.c_bool)]


class Outcome(c.Structure):
    _fields_ = [("id", c.c_uint64), ("reason", c.c_int), ("text", c.c_char_p), *BODY]


class Job(c.Structure):
    _fields_ = [("service", c.c_char_p), *BODY, ("time_left_ms", c.c_uint32)]


Bus = c.c_void_p
JobHandler = c.CFUNCTYPE(None, Bus, c.POINTER(Job), c.c_void_p)
PublicationHandler = c.CFUNCTYPE(None, Bus, c.POINTER(Publication), c.c_void_p)

weir = c.CDLL("libweir-bus.so.0")
weir.weir_last_error.restype = c.c_char_p
weir.weir_outcome_free.restype = None
weir.weir_dispatch.argtypes = [Bus, c.c_int]


def raise_on_failure(status, _function, _arguments):
    if status != OK:
        raise RuntimeError(weir.weir_last_error().decode(errors="replace"))


for function, argtypes in [
    (weir.weir_open, [c.POINTER(Options), c.POINTER(Bus)]),
    (weir.weir_sync, [Bus, c.c_uint32]),
    (weir.weir_shutdown, [Bus]),
    (weir.weir_close, [Bus]),
    (weir.weir_publish, [Bus, c.c_char_p, c.POINTER(Frame), c.c_size_t]),
    (weir.weir_subscribe, [Bus, c.c_char_p, PublicationHandler, c.c_void_p]),
    (weir.weir_call, [Bus, c.POINTER(Request), c.POINTER(c.POINTER(Outcome))]),
    (weir.weir_serve, [Bus, c.c_char_p, c.c_uint, JobHandler, c.c_void_p]),
    (weir.weir_reply, [Bus, c.POINTER(Job), c.POINTER(Frame), c.c_size_t]),
]:
    function.argtypes = argtypes
    function.errcheck = raise_on_failure

heard = queue.Queue()


# The library holds only a handler's address, so the Python object must outlive the client.
@JobHandler
def reverse(bus, job, _context):
    weir.weir_reply(bus, job, Frame.of(job[0].frames[0].text()[::-1]), 1)


@PublicationHandler
def hear(_bus, publication, _context):
    body = publication[0].frames[: publication[0].count]
    heard.put(f"{publication[0].topic.text()}: {' '.join(frame.text() for frame in body)}")


def call(bus, service, text):
    outcome = c.POINTER(Outcome)()
    weir.weir_call(bus, Request(service.encode(), c.pointer(Frame.of(text)), 1, PATIENCE_MS), c.byref(outcome))
    try:
        if outcome[0].reason != REPLIED:
            raise RuntimeError(f"NACK {outcome[0].reason}: {outcome[0].text.decode()}")
        return outcome[0].frames[0].text()
    finally:
        weir.weir_outcome_free(outcome)


def dispatch(bus):
    while weir.weir_dispatch(bus, -1) != CLOSED:
        pass


def main():
    if len(sys.argv) not in (1, 4):
        sys.exit(__doc__)
    bus = Bus()
    weir.weir_open(Options(None, *(address.encode() for address in sys.argv[1:])), c.byref(bus))
    dispatcher = threading.Thread(target=dispatch, args=[bus])
    dispatcher.start()
    try:
        weir.weir_serve(bus, b"reverse", 1, reverse, None)
        weir.weir_subscribe(bus, b"python/", hear, None)
        weir.weir_sync(bus, PATIENCE_MS)
        result = call(bus, "upper", call(bus, "reverse", "stressed"))
        weir.weir_publish(bus, b"python/result", Frame.of(result), 1)
        print(heard.get(timeout=PATIENCE_MS / 1000))
    finally:
        weir.weir_shutdown(bus)
        dispatcher.join()
        weir.weir_close(bus)


if __name__ == "__main__":
    main()
