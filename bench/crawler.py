"""Measures the crawler: parsing beside feedparser, extraction beside trafilatura, and one round over many feeds.

    .deps/dev/bin/python bench/crawler.py --feeds FOLDER --pages FOLDER [--poll 2000]

Speeds are in CPU time. The crawler's includes starting it and writing its JSON; the libraries' excludes importing them.
"""

import argparse
import asyncio
import contextlib
import gzip
import os
import re
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import feedparser
import trafilatura

ROOT = Path(__file__).resolve().parent.parent
CRAWLER = ROOT / "build/bin/crawler"
FILES_PER_CALL = 64
ENTRIES_PER_FEED = 20
TIMEOUT_S = 10
FAULTS = ("silent", "dripping", "reset", "error", "garbage", "bomb", "endless", "loop")
BOMB = gzip.compress(b" " * (64 << 20))


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(flag: str, files: list[Path], rival: str, read: Callable[[bytes], object]) -> None:
    contents = [path.read_bytes() for path in files]
    ours, theirs = [], []
    for _ in range(3):
        start = children_cpu_s()
        for at in range(0, len(files), FILES_PER_CALL):
            options = [f"{flag}={path}" for path in files[at : at + FILES_PER_CALL]]
            subprocess.run([CRAWLER, *options], stdout=subprocess.DEVNULL, check=True)
        ours.append(children_cpu_s() - start)
        start = time.process_time()
        for content in contents:
            read(content)
        theirs.append(time.process_time() - start)
    size_mb = sum(map(len, contents)) / 1e6
    print(
        f"{flag}: {len(files)} files, {size_mb:.1f} MB: {min(ours):.3f} s; "
        f"{rival} {min(theirs):.2f} s; {min(theirs) / min(ours):.1f} times as fast"
    )


def feed(number: int) -> bytes:
    items = "".join(
        f"<item><title>Story {n} of feed {number}</title><link>https://example.com/{number}/{n}</link>"
        "<pubDate>Tue, 04 Mar 2025 09:00:00 GMT</pubDate>"
        f"<description>{'A few words of news. ' * 40}</description></item>"
        for n in range(ENTRIES_PER_FEED)
    )
    return f"<rss><channel><title>Feed {number}</title>{items}</channel></rss>".encode()


def reply(status: str, body: bytes = b"", header: str = "") -> bytes:
    return f"HTTP/1.1 {status}\r\n{header}Connection: close\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


async def misbehave(fault: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    if fault == "silent":
        await reader.read()
    elif fault in ("dripping", "endless"):
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            writer.write(b" " * (1 if fault == "dripping" else 1 << 16))
            await writer.drain()
            await asyncio.sleep(1 if fault == "dripping" else 0)
    elif fault == "reset":
        writer.transport.abort()
    elif fault == "bomb":
        writer.write(reply("200 OK", BOMB, "Content-Encoding: gzip\r\n"))
    elif fault == "loop":
        writer.write(reply("302 Found", header="Location: /feed\r\n"))
    else:
        writer.write(reply("500 Broken" if fault == "error" else "200 OK", os.urandom(4096)))


async def open_host(number: int, answered: list[float]) -> asyncio.Server:
    """A host of its own for each feed, as on the web. Every tenth has a fault."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError, asyncio.IncompleteReadError):
            if b"/robots.txt" in await reader.readuntil(b"\r\n\r\n"):
                writer.write(reply("404 Not Found"))
            elif number % 10 == 0:
                await misbehave(FAULTS[number // 10 % len(FAULTS)], reader, writer)
            else:
                writer.write(reply("200 OK", feed(number)))
                answered.append(time.monotonic())

    return await asyncio.start_server(serve, "127.0.0.1", 0)


@contextlib.contextmanager
def own_redis(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
    with subprocess.Popen([ROOT / ".deps/env/bin/redis-server", *options], stdout=subprocess.PIPE) as server:
        assert server.stdout
        next(line for line in server.stdout if b"Ready to accept" in line)
        try:
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


async def peak_memory_mb(process: subprocess.Popen[bytes]) -> float:
    """Not getrusage's figure, which starts from this process's own."""
    peak_kb = 0
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak_kb = int(found[1])
        await asyncio.sleep(0.05)
    return peak_kb * 1024 / 1e6


async def poll(count: int, folder: Path, redis_url: str, brokers: str | None) -> None:
    answered: list[float] = []
    hosts = [await open_host(number, answered) for number in range(count)]
    lines = (f"http://127.0.0.1:{host.sockets[0].getsockname()[1]}/feed private=yes\n" for host in hosts)
    (folder / "sources.txt").write_text("".join(lines))
    options = ["--once", f"--sources={folder}/sources.txt", f"--redis-url={redis_url}", f"--crawl-timeout={TIMEOUT_S}s"]
    options += [f"--kafka-bootstrap-servers={brokers}", "--namespace=bench"] if brokers else ["--pipe"]
    started, cpu_before = time.monotonic(), children_cpu_s()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([CRAWLER, *options], stdout=subprocess.DEVNULL, stderr=log, env={})
        peak_mb = await peak_memory_mb(process)
    print(
        f"--once: {count} feeds: {peak_mb:.0f} MB at the peak, {children_cpu_s() - cpu_before:.1f} CPU s; "
        f"the last sound feed was read after {max(answered, default=started) - started:.1f} s, "
        f"and the round ended after {time.monotonic() - started:.1f} s"
    )
    print((folder / "log").read_text().splitlines()[-1])
    for host in hosts:
        host.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--feeds", type=Path, help="a folder of saved RSS and Atom feeds")
    parser.add_argument("--pages", type=Path, help="a folder of saved .html pages")
    parser.add_argument("--poll", type=int, default=2000, help="how many feeds to serve on loopback; 0 for none")
    parser.add_argument("--kafka", help="brokers to publish to, in the namespace 'bench' (default: --pipe)")
    args = parser.parse_args()
    if args.feeds:
        files = sorted(path for path in args.feeds.iterdir() if path.suffix in (".xml", ".rss", ".atom"))
        compare("--parse", files, "feedparser", feedparser.parse)
    if args.pages:
        pages = sorted(args.pages.glob("*.html"))
        compare("--extract", pages, "trafilatura", lambda page: trafilatura.extract(page, include_comments=False))
    if args.poll:
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        with tempfile.TemporaryDirectory() as folder, own_redis(Path(folder)) as redis_url:
            asyncio.run(poll(args.poll, Path(folder), redis_url, args.kafka))


if __name__ == "__main__":
    main()
