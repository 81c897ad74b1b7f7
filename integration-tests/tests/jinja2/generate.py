"""Writes seeded cases with what Jinja2 makes of each, for `main.rs`: `generate.py COUNT [SEED]`.

The first line lists every name that the cases must cover.
"""

import copy
import json
import random
import re
import signal
import sys
import warnings
from pathlib import Path

import grammar
import oracle

LIBRARY = Path(__file__).parents[3] / "worker/src/child/library"
STATEMENTS = "autoescape block break call continue do elif else extends filter for from if import"
STATEMENTS += " include macro print raw set with"
# Those that need bytes, or a type to be called on.
NOT_OFFERED = {"encode", "fromkeys", "maketrans", "translate"}
MAX_OUTPUT_CHARACTERS = 100_000


def names() -> list[str]:
    """Jinja2's and Python's names and the worker's own, each after the mark that introduces it."""
    jinja = oracle.Environment({"autoescape": False, "includes": {}, "missing": "Error"})
    found = [f"%{name}" for name in STATEMENTS.split()]
    for mark, theirs, table in [
        ("|", jinja.filters, "filters.rs"),
        ("is ", jinja.tests, "tests.rs"),
        ("", jinja.globals, "functions.rs"),
    ]:
        ours = re.findall(r'\(\s*"([^" ]+)",', (LIBRARY / table).read_text().split("\n];")[0])
        assert set(ours) == set(theirs), set(ours) ^ set(theirs)
        found += [mark + name for name in ours]
    methods = {name for kind in (str, list, dict) for name in dir(kind) if name[0] != "_"}
    return found + [f".{name}" for name in sorted(methods - NOT_OFFERED)]


def uses(source: str) -> set[str]:
    """The names in `source`, in the form of `names`."""
    source = re.sub(r"\{%-? ", "%", source).replace("is not ", "is ")
    marked = re.findall(r"(?:[%|.]|\bis )\w+|(?<![|.\w])\w+(?=\()", source)
    return {*marked, *(f"is {test}" for test in re.findall(r"'([<>=!]=?)',", source))}


def render(case: dict, differences: list[str]) -> str | Exception:
    """Jinja2's text, or the way in which it fails."""
    try:
        # A drawn size can be absurd.
        signal.setitimer(signal.ITIMER_VIRTUAL, 2)
        template = oracle.Environment(case, differences).from_string(case["template"])
        text = template.render(copy.deepcopy(case["context"]))
    except TimeoutError:
        raise
    except Exception as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    if len(text) > MAX_OUTPUT_CHARACTERS:
        raise TimeoutError
    return text.encode(errors="replace").decode()


def draw(rng: random.Random) -> dict:
    """One case, with Jinja2's text and any other that a deliberate difference gives."""
    template = grammar.expand(rng, "TEMPLATE", rng.choice([1, 1, 2, 2, 3]))
    includes = {"part": "PART", "base": "BASE_TEMPLATE"}
    case = {
        "template": template,
        "includes": {
            name: grammar.expand(rng, kind, 1)
            for name, kind in includes.items()
            if f"'{name}'" in template
        },
        "context": grammar.context(rng),
        "autoescape": rng.random() < 0.5,
        "missing": rng.choice(["Error", "Lenient", "Lenient", "Strict"]),
    }
    output, amended = render(case, []), render(case, oracle.DIFFERENCES)
    if isinstance(amended, str) and amended != output:
        alone = (name for name in oracle.DIFFERENCES if render(case, [name]) == amended)
        case["deliberate"] = [next(alone, "several"), amended]
    errors = [result for result in (output, amended) if isinstance(result, Exception)]
    case["lacks_a_value"] = "Undefined" in repr(errors)
    output = None if output in errors else output
    used = uses(template + "".join(case["includes"].values()))
    return case | {"output": output, "uses": sorted(used)}


def give_up(*_: object) -> None:
    """Ends a render that takes too long."""
    raise TimeoutError


def main() -> None:
    """Writes the cases to standard output."""
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, give_up)
    left, rng = int(sys.argv[1]), random.Random(int(sys.argv[2]) if sys.argv[2:] else 0)
    print(json.dumps(names()))
    while left:
        try:
            print(json.dumps(draw(rng)))
        except TimeoutError:
            continue
        left -= 1


if __name__ == "__main__":
    main()
