"""Records in jinja.jsonl what Jinja2 itself renders. Needs `pip install jinja2==3.1.6`."""

import json
from pathlib import Path

from jinja2 import Environment, StrictUndefined, TemplateError

HERE = Path(__file__).parent


def main() -> None:
    """Set each case's "output", to null where Jinja2 raises an error."""
    shared = json.loads((HERE / "jinja_context.json").read_bytes())
    path = HERE / "jinja.jsonl"
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    for case in cases:
        environment = Environment(
            autoescape=case.get("autoescape", False),
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
            keep_trailing_newline=True,
            undefined=StrictUndefined,
        )
        template = environment.from_string(case["template"])
        try:
            case["output"] = template.render(case.get("context", shared))
        except (AssertionError, OverflowError, RuntimeError, TemplateError, TypeError, ValueError):
            case["output"] = None
    lines = (json.dumps(case, ensure_ascii=False) + "\n" for case in cases)
    path.write_bytes("".join(lines).encode())


if __name__ == "__main__":
    main()
