"""Decisions over HTTP with 1,000 rules, beside an empty endpoint of the same server; then the dialogue's delays.

python benchmarks/web.py

It starts its own server on loopback. Each run lasts a fixed time, and the runs take turns.
"""

import asyncio
import json
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from timing import as_english, in_english
from workloads import contexts, layered_policy

RULES = 1000
SECONDS = 1.5
ROUNDS = 5
TOKEN = secrets.token_hex(16)


def request(path, body=None):
    data = b"" if body is None else json.dumps(body).encode()
    head = f"{'GET' if body is None else 'POST'} /api/{path} HTTP/1.1\r\nHost: localhost\r\n"
    head += f"Authorization: Bearer {TOKEN}\r\n"
    return f"{head}Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data


async def client(port, requests, going):
    """The seconds that each request took, over one connection. A full HTTP client would cost more than the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    delays = []
    for each in requests:
        start = time.perf_counter()
        writer.write(each)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0] or 0))
        assert head.startswith(b"HTTP/1.1 20") and b'"refused":true' not in body, body
        delays.append(time.perf_counter() - start)
        if not going():
            break
    writer.close()
    return delays


async def rate(server, port, requests, clients):
    """Requests for each second of the clock, and for each second of the server's CPU time."""
    start, used = time.perf_counter(), sum(server.cpu_times()[:2])
    turns = cycle(requests)
    done = await asyncio.gather(
        *(client(port, turns, lambda: time.perf_counter() < start + SECONDS) for _ in range(clients))
    )
    count = sum(map(len, done))
    return count / (time.perf_counter() - start), count / (sum(server.cpu_times()[:2]) - used)


async def beside_advisers(port, decisions):
    """Sixteen clients ask for decisions while four give five pieces of advice each."""

    def advice(coach, number):
        sentence = f"Valve y1_{5 * coach + number} is open if sensor {number} is active and sensor 7{coach} is active."
        return request(f"say?client=coach{coach}", {"sentence": sentence})

    advising = asyncio.gather(*(client(port, [advice(c, n) for n in range(5)], lambda: True) for c in range(4)))
    deciding = await asyncio.gather(*(client(port, cycle(decisions), lambda: not advising.done()) for _ in range(16)))
    for name, delays in (("16 deciding", deciding), ("beside 4 advising", advising.result())):
        found = [1000 * each for some in delays for each in some]
        print(f"{name}: {len(found):,} requests, median {statistics.median(found):.0f} ms, slowest {max(found):.0f} ms")


async def measure(server, port, situations):
    values = [{"values": {in_english(each.lstrip("-")): each[0] != "-" for each in facts}} for facts in situations]
    names = {name: None for each in values for name in each["values"]}
    decisions = [request("decide", {"values": names | each["values"]}) for each in values]
    await client(port, decisions[:20], lambda: True)
    print(f"{'clients':>7} {'empty /s':>10} {'decisions /s':>13} {'share':>6} {'by CPU time':>12}")
    for clients in (1, 16, 64):
        runs = [
            (*await rate(server, port, [request("ping")], clients), *await rate(server, port, decisions, clients))
            for _ in range(ROUNDS)
        ]
        empty, empty_cpu, decided, decided_cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"{clients:7} {empty:10,.0f} {decided:13,.0f} {decided / empty:6.2f} {decided_cpu / empty_cpu:12.2f}")

    many = request("decide", [{"values": names | each["values"]} for each in values])
    by_clock, by_cpu = (len(values) * each for each in await rate(server, port, [many], 1))
    print(f"\nin lists of {len(values):,}: {by_clock:,.0f} decisions /s, {by_cpu:,.0f} by the server's CPU time")

    def say(sentence):
        return request("say?client=coach", {"sentence": sentence})

    check = asyncio.create_task(client(port, [say("Check the policy.")], lambda: True))
    delays = await client(port, cycle(decisions), lambda: not check.done())
    print(
        f"during a check of {check.result()[0]:.1f} s: {len(delays):,} decisions, "
        f"median {1000 * statistics.median(delays):.1f} ms, slowest {1000 * max(delays):.0f} ms\n"
    )
    facts = [" ".join(f"{in_english(each).capitalize()}." for each in some) for some in situations[:10]]
    await client(port, [say(facts[0])], lambda: True)
    await beside_advisers(port, decisions)
    for name, requests in {
        "a decision on facts in English": [request("decide", {"facts": each}) for each in facts],
        "a question": [say(f"Is valve y2_{number} open?") for number in range(10)],
        "advice": [say(f"Valve y2_{number} is open if sensor {number} is active.") for number in range(5)],
        "the page's view": [request("view?client=coach")] * 10,
    }.items():
        print(f"{name:32}{1000 * statistics.median(await client(port, requests, lambda: True)):7.0f} ms")


@contextmanager
def serving(path):
    """The server's process and its port."""
    command = [Path(sys.executable).with_name("advisee"), "serve", path, "--port", "0", "--json", "--token", TOKEN]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield psutil.Process(server.pid), urlsplit(json.loads(server.stdout.readline())["url"]).port
        finally:
            server.terminate()


def main():
    rules, inputs = layered_policy(RULES, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "valves.advice")).write_text(as_english(rules))
        with serving(path) as (server, port):
            asyncio.run(measure(server, port, contexts(inputs, 1000, seed=2)))


if __name__ == "__main__":
    main()
