"""Times the Python package beside nh3, Bleach and turbohtml, on the articles of FUMEHOOD_CORPUS.

Needs the package and requirements.txt installed.
"""

import hashlib
import itertools
import json
import os
import statistics
import time
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import AnyStr

import bleach
import nh3
import turbohtml.clean
import turbohtml.migration.bleach

import fumehood
import fumehood.bleach
from peer import Clean, turbohtml_like_nh3

# The contenders take turns on a slice of the corpus, since a shared host's speed drifts.
ARTICLES_PER_TURN = 50
ROUNDS = 5
LONG_BODY_CHARS = 500_000
THREAD_ROUNDS = 51
LIST_ROUNDS = 31
LIST_REPEATS = 5
COMMENT_ROUNDS = 51
BLEACH_SETTINGS = json.loads(
    (Path(__file__).parents[3] / "python/tests/bleach_settings.json").read_bytes()
)
COMMENTS = {
    "a word": "Thanks!",
    "a comment": '<p>That <em>fixed</em> it! See <a href="https://example.org/faq">this</a>.</p>',
}


def cpu_seconds(clean: Clean, bodies: list[str]) -> float:
    start = time.thread_time()
    for body in bodies:
        clean(body)
    return time.thread_time() - start


def race(
    name: str, ours: Clean, others: dict[str, Clean], bodies: list[str], *, fresh: bool = True
) -> None:
    """A string keeps its UTF-8 form once it has been asked for it. A fresh one has none yet."""
    contenders = {"fumehood": ours, **others}
    seconds = dict.fromkeys(contenders, 0.0)
    for start in range(0, len(bodies), ARTICLES_PER_TURN):
        turn = bodies[start : start + ARTICLES_PER_TURN]
        for who, clean in contenders.items():
            seconds[who] += cpu_seconds(clean, [b.encode().decode() if fresh else b for b in turn])
    for who in others:
        print(f"{name}: {seconds[who] / seconds['fumehood']:.1f} times as fast as {who}")


def race_nh3(bodies: list[str]) -> None:
    others = {"nh3": nh3.clean, "turbohtml": turbohtml_like_nh3()}
    race("strings used before", fumehood.clean, others, bodies * ROUNDS, fresh=False)
    race("fresh strings", fumehood.clean, others, bodies * ROUNDS)


def race_bleach(bodies: list[str]) -> None:
    """Each is called as `clean(text, **settings)`, which is all that turbohtml's layer has."""
    for name, settings in BLEACH_SETTINGS.items():
        ours, theirs, turbo = (
            partial(module.clean, **settings)
            for module in (fumehood.bleach, bleach, turbohtml.migration.bleach)
        )
        race(name, ours, {"Bleach": theirs, "turbohtml": turbo}, bodies)
    others = {"Bleach": bleach.linkify, "turbohtml": turbohtml.clean.linkify}
    race("linkify", fumehood.bleach.linkify, others, bodies)


def ways_to_call(module: ModuleType) -> dict[str, Clean]:
    settings = {"tags": {"a", "b", "code", "em", "p"}, "attributes": {"a": {"href"}}}
    return {
        "clean": module.clean,
        "clean with keywords": partial(module.clean, **settings),
        "a Cleaner": module.Cleaner(**settings).clean,
        "a callback": module.Cleaner(attribute_filter=lambda _tag, _name, value: value).clean,
    }


def race_short_bodies() -> None:
    """What each call costs beyond the cleaning."""
    ours, theirs = ways_to_call(fumehood), ways_to_call(nh3)
    for (kind, body), way in itertools.product(COMMENTS.items(), ours):
        turn = [body] * 500
        ratio = statistics.median(
            cpu_seconds(theirs[way], turn) / cpu_seconds(ours[way], turn)
            for _ in range(COMMENT_ROUNDS)
        )
        print(f"{kind}, {way}: {ratio:.1f} times as fast as nh3")


def gain_from_two_threads(work: Callable[[AnyStr], object], bodies: list[AnyStr]) -> float:
    def wall_seconds(threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            start = time.perf_counter()
            list(pool.map(lambda _: deque(map(work, bodies), maxlen=0), range(2)))
            return time.perf_counter() - start

    return wall_seconds(1) / wall_seconds(2)


def scale(bodies: list[str]) -> None:
    """Hashing holds no lock, so it shows what the host gives a second thread in the same rounds."""
    whole = "".join(bodies)
    long = [whole[at : at + LONG_BODY_CHARS] for at in range(0, len(whole), LONG_BODY_CHARS)] * 3
    encoded = [body.encode() for body in long]
    gains: dict[str, list[float]] = {"clean": [], "SHA-512": []}
    for _ in range(THREAD_ROUNDS):
        gains["clean"].append(gain_from_two_threads(fumehood.clean, long))
        gains["SHA-512"].append(gain_from_two_threads(hashlib.sha512, encoded))
    for name, ratios in gains.items():
        print(f"two threads, {name}: {spread(ratios)} times as fast as one")


def scale_lists(bodies: list[str]) -> None:
    """`clean_many` on two threads, beside itself on one and beside a loop."""
    article = fumehood.Policy("article")
    encoded = [body.encode() for body in bodies] * LIST_REPEATS
    long = ["".join(bodies).encode()]

    def wall_seconds(work: Callable[[list[str]], object]) -> float:
        fresh = [body.decode() for body in encoded]
        start = time.perf_counter()
        _kept = work(fresh)
        return time.perf_counter() - start

    for name, one, many in [
        ("clean_many", fumehood.clean, fumehood.clean_many),
        ("article policy, clean_many", article.clean, article.clean_many),
    ]:
        gains = defaultdict(list)
        for _ in range(LIST_ROUNDS):
            loop = wall_seconds(partial(lambda clean, rows: list(map(clean, rows)), one))
            single, double = (wall_seconds(partial(many, threads=count)) for count in (1, 2))
            gains["one thread"].append(single / double)
            gains["a loop"].append(loop / double)
            gains["one thread, for SHA-512"].append(gain_from_two_threads(hashlib.sha512, long))
        for baseline, ratios in gains.items():
            print(f"{name}, two threads: {spread(ratios)} times as fast as {baseline}")


def spread(ratios: list[float]) -> str:
    low, median, high = statistics.quantiles(ratios)
    return f"{median:.2f} (quartiles {low:.2f}, {high:.2f})"


def main() -> None:
    with Path(os.environ["FUMEHOOD_CORPUS"], "feeds.jsonl").open(encoding="utf-8") as rows:
        bodies = [json.loads(row)["html"] for row in rows]
    # Where nh3 leaves rows with no section around them, we mend that.
    comparable = [body for body in bodies if "<tfoot" not in body]
    differing = sum(fumehood.clean(body) != nh3.clean(body) for body in comparable)
    if differing:
        raise SystemExit(f"{differing} of {len(bodies)} articles differ from nh3's")
    print(f"{len(comparable)} articles give nh3's strings")
    race_nh3(bodies)
    race_bleach(bodies)
    race_short_bodies()
    scale(bodies)
    scale_lists(bodies)


if __name__ == "__main__":
    main()
