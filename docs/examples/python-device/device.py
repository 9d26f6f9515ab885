#!/usr/bin/env python3
"""A Weir device. Each line of standard input is one JSON reading.

    echo '{"kwh": 1204.5}' | DEVICE_SECRET=s3cret python3 device.py HOST PORT DEVICE_ID OUTBOX_FILE

It saves its input, then sends until the outbox is empty. What a run leaves goes out in the next.
"""
import os
import random
import socket
import sqlite3
import struct
import sys
import time
import zlib

HELLO, DATA, WELCOME, ACK, ERROR = 0x01, 0x02, 0x81, 0x82, 0x84
CORRUPT = 1
MAX_PAYLOAD_BYTES = 256 * 1024
FRAME_BYTES, FRAME_RECORDS = 64 * 1024, 100


def str8(text):
    return bytes([len(text.encode())]) + text.encode()


def read(stream, count):
    data = stream.read(count)
    if len(data) < count:
        raise ConnectionError("the server closed the connection")
    return data


def exchange(stream, kind, body):
    """Sends a frame, and returns the type and body of its answer."""
    covered = struct.pack(">BI", kind, len(body)) + body
    stream.write(b"\x57" + covered + struct.pack(">I", zlib.crc32(covered)))
    stream.flush()
    head = read(stream, 6)
    magic, kind, length = struct.unpack(">BBI", head)
    if magic != 0x57 or length > 4096:
        raise ConnectionError("the answer is not a Weir frame")
    body = read(stream, length)
    if read(stream, 4) != struct.pack(">I", zlib.crc32(head[1:] + body)):
        raise ConnectionError("the answer's CRC does not match")
    if kind == ERROR and body[0] == CORRUPT:
        raise ConnectionError(body[1:].decode())
    if kind == ERROR:
        sys.exit(f"refused, and the readings are kept: {body[1:].decode()}")
    return kind, body


def oldest(outbox):
    """Returns the records for one frame, and the sequence of the last."""
    records, last = [], None
    for last, time_ms, payload in outbox.execute(
        "SELECT sequence, time_ms, payload FROM outbox ORDER BY sequence LIMIT ?", [FRAME_RECORDS]
    ).fetchall():
        records.append(struct.pack(">QqI", last, time_ms, len(payload)) + payload)
        if sum(map(len, records)) >= FRAME_BYTES:
            break
    return records, last


def deliver(outbox, address, hello):
    """Empties the outbox over one connection. Yields the seconds that the server asks it to wait."""
    with socket.create_connection(address, timeout=30) as link, link.makefile("rwb") as stream:
        while (answer := exchange(stream, HELLO, hello))[0] != WELCOME:
            yield struct.unpack(">II", answer[1])[1] / 1000
        number = 0
        records, last = oldest(outbox)
        while records:
            number += 1
            kind, body = exchange(stream, DATA, struct.pack(">IH", number, len(records)) + b"".join(records))
            answered, wait_ms = struct.unpack(">II", body)
            if kind == ACK and answered == number:
                with outbox:
                    outbox.execute("DELETE FROM outbox WHERE sequence <= ?", [last])
            yield wait_ms / 1000
            records, last = oldest(outbox)


def main(host, port, device_id, outbox_file):
    outbox = sqlite3.connect(outbox_file)
    # AUTOINCREMENT never gives a sequence twice, even after the outbox has been empty.
    outbox.execute("CREATE TABLE IF NOT EXISTS outbox (sequence INTEGER PRIMARY KEY AUTOINCREMENT, time_ms, payload)")
    for payload in filter(None, map(bytes.strip, sys.stdin.buffer)):
        if len(payload) > MAX_PAYLOAD_BYTES:
            sys.exit(f"a line has {len(payload)} bytes, over the limit of {MAX_PAYLOAD_BYTES}; earlier ones are kept")
        with outbox:
            outbox.execute("INSERT INTO outbox VALUES (NULL, ?, ?)", [time.time_ns() // 1_000_000, payload])

    hello = b"\x01" + str8(device_id) + str8(os.environ.get("DEVICE_SECRET", "")) + str8("application/json")
    ceiling = 0.5
    while True:
        try:
            for wait in deliver(outbox, (host, int(port)), hello):
                if wait == 0:
                    ceiling = 0.5
                time.sleep(wait)
            return
        except OSError as failure:
            print(f"trying again: {failure}", file=sys.stderr)
            time.sleep(random.uniform(ceiling / 2, ceiling))
            ceiling = min(2 * ceiling, 60)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])
