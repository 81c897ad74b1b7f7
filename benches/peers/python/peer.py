"""Runs the sanitizer that the argument names, for the report benchmark.

The protocol is in ../../benches/report/peer.rs.
"""

import json
import platform
import sys
import time
from collections.abc import Callable
from importlib.metadata import version

import nh3
from turbohtml.clean import OnDisallowed, Policy, Sanitizer

Clean = Callable[[str], str]


def turbohtml_like_nh3() -> Clean:
    """Its stock policy keeps a dozen tags and escapes the rest, which is another job."""
    attributes = {**nh3.ALLOWED_ATTRIBUTES, "*": {"lang", "title"}}
    policy = Policy(
        tags=frozenset(nh3.ALLOWED_TAGS),
        attributes={tag: frozenset(names) for tag, names in attributes.items()},
        url_schemes=frozenset(nh3.ALLOWED_URL_SCHEMES),
        on_disallowed_tag=OnDisallowed.STRIP,
        remove_with_content=frozenset(nh3.CLEAN_CONTENT_TAGS),
        add_link_rel=frozenset({"noopener", "noreferrer"}),
    )
    return Sanitizer(policy).sanitize


def timed_pass(clean: Clean, bodies: list[str]) -> dict[str, float]:
    seconds, output_bytes = 0.0, 0
    for body in bodies:
        started = time.perf_counter()
        output = clean(body)
        seconds += time.perf_counter() - started
        # Counting bytes encodes the string, which is no part of cleaning.
        output_bytes += len(output.encode())
    return {"seconds": seconds, "output_bytes": output_bytes}


def reply(message: object) -> None:
    print(json.dumps(message), flush=True)


def main(name: str) -> None:
    clean = {"nh3": nh3.Cleaner().clean, "turbohtml": turbohtml_like_nh3()}[name]
    reply(f"{name} {version(name)} (Python {platform.python_version()})")
    bodies: list[str] = []
    for request in map(json.loads, sys.stdin.buffer):
        if request is None:
            reply(timed_pass(clean, bodies))
        else:
            bodies = request
            reply([clean(body) for body in bodies])


if __name__ == "__main__":
    main(sys.argv[1])
