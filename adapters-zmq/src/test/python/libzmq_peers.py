"""Scenarios for LibzmqTest. Usage: libzmq_peers.py SCENARIO BROKER PUBLISH SUBSCRIBE"""
import os
import signal
import struct
import sys
import threading

import zmq

SCENARIO, BROKER, PUBLISH, SUBSCRIBE = sys.argv[1:]
PULSE = b"\xffweir" + struct.pack(">I", 3_600_000)
WORKER = [b"", b"MDPW01"]
READY, REQUEST, REPLY, HEARTBEAT, DISCONNECT = (bytes([n]) for n in range(1, 6))


def connect(kind, address, context=None, **options):
    socket = (context or zmq.Context.instance()).socket(kind)
    for name, value in {"rcvtimeo": 30_000, "sndtimeo": 30_000, "linger": 0, **options}.items():
        setattr(socket, name, value)
    socket.connect(address)
    return socket


def expect(actual, expected):
    assert actual == expected, f"{actual!r:.300} is not {expected!r:.300}"


def subscriber(prefix, **options):
    socket = connect(zmq.SUB, SUBSCRIBE, **options)
    socket.subscribe(prefix)
    socket.subscribe(PULSE)
    expect(socket.recv_multipart()[0], PULSE)
    return socket


def worker(service):
    socket = connect(zmq.DEALER, BROKER)
    socket.send_multipart(WORKER + [READY, service])
    return socket


def next_command(socket):
    while (frames := socket.recv_multipart())[2] == HEARTBEAT:
        pass
    return frames[2:]


def echo(socket):
    command, *rest = next_command(socket)
    expect(command, REQUEST)
    socket.send_multipart(WORKER + [REPLY] + rest)


def stock_sockets_publish_and_subscribe():
    sub = subscriber(b"a")
    xsub = connect(zmq.XSUB, SUBSCRIBE)
    xsub.send(b"\x01b")
    xsub.send(b"\x01" + PULSE)
    xsub.recv_multipart()
    xpub = connect(zmq.XPUB, PUBLISH)
    expect(xpub.recv(), b"\x01")
    message = [b"a1", b"", bytes(range(256)), os.urandom(900_000)]
    xpub.send_multipart(message)
    xpub.send(b"b1")
    expect(sub.recv_multipart(), message)
    expect(xsub.recv_multipart(), [b"b1"])

    pub = connect(zmq.PUB, PUBLISH)
    while not sub.poll(10):
        pub.send(b"a2")
    expect(sub.recv(), b"a2")


def req_is_served_with_and_without_correlation():
    service = worker(b"echo")
    for correlate in (0, 1):
        client = connect(zmq.REQ, BROKER, req_correlate=correlate)
        for body in (b"one", b"two"):
            client.send_multipart([b"MDPC01", b"echo", body, b""])
            echo(service)
            expect(client.recv_multipart(), [b"MDPC01", b"echo", body, b""])


def a_killed_workers_job_goes_to_another():
    if (child := os.fork()) == 0:
        next_command(worker(b"echo"))
        os.kill(os.getpid(), signal.SIGKILL)
    client = connect(zmq.REQ, BROKER)
    client.send_multipart([b"MDPC01", b"echo", b"job"])
    os.waitpid(child, 0)
    heir = worker(b"echo")
    echo(heir)
    expect(client.recv_multipart()[-1], b"job")


def a_push_that_sends_once_and_closes_is_delivered():
    sub = subscriber(b"")
    for n in range(20):
        context = zmq.Context()
        connect(zmq.PUSH, PUBLISH, context, linger=30_000).send(b"%d" % n)
        context.destroy()
        expect(sub.recv(), b"%d" % n)


def pings_amid_large_multipart_messages_do_no_harm():
    sub = subscriber(b"")
    push = connect(zmq.PUSH, PUBLISH, heartbeat_ivl=1, heartbeat_timeout=30_000)
    message = [os.urandom(9_000) for _ in range(100)]
    for _ in range(50):
        push.send_multipart(message)
        expect(sub.recv_multipart(), message)


def a_client_may_send_100000_requests_before_it_reads():
    count, body = 100_000, b"x" * 50
    service = connect(zmq.DEALER, BROKER)
    service.send(b"WEIR\x01\x07" + struct.pack(">IHB", 3_600_000, 500, 4) + b"echo")
    service.recv()

    def serve():
        for _ in range(count):
            service.send(b"WEIR\x01\x05" + service.recv()[6:14], zmq.SNDMORE)
            service.send(service.recv())

    threading.Thread(target=serve, daemon=True).start()
    client = connect(zmq.DEALER, BROKER)
    for n in range(count):
        client.send(b"WEIR\x01\x01" + struct.pack(">QIBB", n, 0, 0, 4) + b"echo", zmq.SNDMORE)
        client.send(body)
    for n in range(count):
        expect(client.recv(), b"WEIR\x01\x02" + struct.pack(">Q", n))
        expect(client.recv(), body)


def plain_tells_right_from_wrong():
    right = connect(zmq.REQ, BROKER, plain_username=b"fleet", plain_password="sésame".encode())
    right.send_multipart([b"MDPC01", b"mmi.service", b"echo"])
    expect(right.recv_multipart()[-1], b"404")

    wrong = zmq.Context.instance().socket(zmq.REQ)
    wrong.plain_username, wrong.plain_password = b"fleet", b"guess"
    # libzmq 4.3.4 misspells PLAIN's ERROR command, so it takes a right one for a protocol error.
    monitor = wrong.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL)
    wrong.connect(BROKER)
    assert monitor.poll(30_000), "the wrong password was not refused"


def peers_come_back_after_a_restart():
    sub = connect(zmq.SUB, SUBSCRIBE)
    sub.subscribe(b"news")
    sub.subscribe(PULSE)
    session = sub.recv_multipart()[1][:8]
    service = worker(b"echo")
    client = connect(zmq.REQ, BROKER)
    client.send_multipart([b"MDPC01", b"echo", b"before"])
    echo(service)
    client.recv_multipart()
    print("restart", flush=True)

    assert sub.recv_multipart()[1][:8] != session
    push = connect(zmq.PUSH, PUBLISH)
    push.send(b"news")
    expect(sub.recv(), b"news")
    while not (service.poll(50) and service.recv_multipart()[2] == DISCONNECT):
        service.send_multipart(WORKER + [HEARTBEAT])
    service.close()
    service = worker(b"echo")
    client.send_multipart([b"MDPC01", b"echo", b"after"])
    echo(service)
    expect(client.recv_multipart()[-1], b"after")


signal.alarm(100)
globals()[SCENARIO]()
print("passed", flush=True)
os._exit(0)
