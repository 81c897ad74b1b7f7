"""A model-written grammar of templates and contexts.

In a rule, `«s»` stands for any rule of the kind `s`. Now and then an expression of another kind
takes its place, so that wrong types are tried too. Kinds in upper case are never replaced.
"""

import random
import re

TEXTS = [
    *["", " ", "a", "abc", "Abc Def", "ABC", "a,b,,c", "a-b c_d", "  pad \t", "5", "-3", " 12 "],
    *["2.5", "1e3", "1_000", "0x1f", "007", "nan", "-inf", "٣٤", "²", "½", "१२.५", "True"],
    *[
        "Müller",
        "größe",
        "ÉCOLE école",
        "ΟΔΟΣ Σ",
        "ǆ ﬁn ŉ",
        "İı",
        "日本語 テスト",
        "🔥x",
        "e\u0301",
    ],
    *["a\nb", "one\r\ntwo\n\n\tthree\n", "a\x0bb\x1cc\x85d\u2028", "\xa0x\u200b\x7f", "\\n"],
    *["<b>R&D</b>", 'it\'s "so"', "o'neil mc-coy (jr)", "&lt;i&gt; &amp; &copy &#233; &#0;"],
    *["<p>Hi<!-- a > b --> <i>all</i></p>\n 1 < 2", "a/b?c=d&e=f g+~%", "%s", "{}", "=1+1"],
    "Rye bread, slowly: a well-known story of a loaf--and its extraordinarily-long crust, retold",
    "See https://example.org/a?b=1&c=2, (www.example.org/x_(y)). Or jo@example.org, tel:12",
    "<mailto:al@example.org> example.com notes.txt http://127.0.0.1:80/ HTTP://A.ORG x.y.info!",
    "http://[::1]/ http://999.1.1.1 www.a.xn--p1ai http://1.2.3 &#1;&#x80;&#xFFFE; <!-->a-->b",
]
INTEGERS = [0, 0, 1, 1, 2, 2, 3, 4, 5, 7, 10, 12, 25, 65, -1, -1, -2, -7, 255, 1000, 1250]
LARGE = [1234567, -987654, 2**53 + 1, 1700000000123456789, 2**64, -(10**30), 2**127 + 5]
FLOATS = [0.0, -0.0, 0.5, 1.0, 1.5, 2.5, -2.5, 2.675, 0.1, 1234.5678, 1e-5, 0.0001, 1e15, 1e16]
FLOATS += [1.5e300, 99.995, -0.004, 1 / 3, 999999.5, 5e-324, 123456789.125]
KEYS = ["a", "b", "B", "name", "é", "z z", "items"]


def context(rng: random.Random) -> dict[str, object]:
    """The variables that the rules name."""

    def text() -> str:
        return rng.choice(TEXTS) + (rng.choice(TEXTS) if rng.random() < 0.2 else "")

    def number() -> float:
        drawn = round(rng.uniform(-2000, 2000), rng.randrange(5))
        return rng.choice([*rng.choice([INTEGERS, INTEGERS, FLOATS, LARGE]), drawn, drawn])

    def anything(depth: int = 2) -> object:
        makers = [text, number, lambda: rng.choice([None, True, False])]
        if depth:
            makers += [lambda: several(lambda: anything(depth - 1)), lambda: record(depth - 1)]
        return rng.choice(makers)()

    def several(make):
        return [make() for _ in range(rng.choice([0, 1, 2, 3, 3, 4, 6]))]

    def record(depth: int) -> dict[str, object]:
        return {key: anything(depth) for key in rng.sample(KEYS, rng.randrange(5))}

    def row() -> dict[str, object]:
        own = {"name": text(), "kind": rng.choice("aAbé"), "n": number(), "up": rng.random() < 0.5}
        return own | {"sub": {"n": rng.randrange(3)}} | ({"opt": text()} if own["up"] else {})

    return {
        **{"s": text(), "größe": text(), "i": rng.choice(INTEGERS), "n": number()},
        **{"x": anything(), "nil": None, "d": record(1), "row": row(), "rows": several(row)},
        **{"ls": several(text), "ln": several(number), "lx": several(anything)},
        "wide": {f"k{rng.randrange(90)}": key for key in range(rng.choice([3, 60]))},
        "at": rng.choice(["2025-03-30T01:30:05+00:00", "1999-12-31T23:59:59.250000-08:00"]),
    }


def rules(text: str) -> list[str]:
    """The rules in `text`, which has `¦` or a newline between them."""
    return [rule.strip() for rule in re.split("[¦\n]", text) if rule.strip()]


LEAVES = {
    "s": [*["s", "größe", "row.name", "row['kind']"] * 8, *map(repr, TEXTS), *map(ascii, TEXTS)]
    + rules(r"""'\a\v\/\d\101\x41' ¦ 'a' "b" ¦ (s|safe) ¦ (größe|e) ¦ ('<br>'|safe) ¦ '<'""") * 3,
    "i": ["i"] * 8 + [*map(str, INTEGERS), "0x10", "1_0", "true"],
    "n": ["n", "row.n"] * 12 + [*map(str, INTEGERS + FLOATS + LARGE)],
    "b": rules("true ¦ false ¦ True ¦ row.up"),
    "ls": rules("ls ¦ ls ¦ ['b', 'a', 'B', 'É', 'é'] ¦ []"),
    "ln": rules("ln ¦ ln ¦ [3, 1.5, 1, true, -2] ¦ (2, 1)"),
    "rows": ["rows"],
    "l": rules("lx ¦ ls ¦ ln ¦ rows ¦ () ¦ [[1, 2], [1]] ¦ [none, none]"),
    "d": rules("d ¦ d ¦ row ¦ wide ¦ {} ¦ {'b': 1, 'a': 2} ¦ {2: 'x', 1.0: 'y', true: 'z'}"),
    "x": rules("x ¦ x ¦ nil ¦ none ¦ absent ¦ row.opt ¦ d.a ¦ d.items ¦ v ¦ v ¦ w ¦ ns.v"),
}

EXPRESSIONS = {
    "s": rules(r"""
        («x» ~ «x») ¦ («s» ~ «s» ~ «n») ¦ («s» + «s») ¦ («s» * «K») ¦ («K» * «s») ¦ «s»[«i»]
        «s»[«SLICE»] ¦ («s» if «b» else «s») ¦ («s» if «b») ¦ («s» or «s») ¦ («s»|first)
        («s»|last)
        («s»|capitalize) ¦ («s»|lower) ¦ («x»|upper) ¦ («s»|title) ¦ («s»|trim) ¦ («s»|trim(«CUT»))
        («s»|center) ¦ («x»|center(«i»)) ¦ («x»|e) ¦ («s»|escape) ¦ («s»|forceescape) ¦ («x»|safe)
        («x»|string) ¦ («s»|striptags) ¦ («s»|reverse) ¦ («x»|pprint) ¦ («rows»|pprint)
        («s»|indent) ¦ («s»|indent(«i», «b», «b»)) ¦ («s»|indent(«CUT», blank=«b»))
        («s»|replace(«CUT», «s»)) ¦ («x»|replace(«s», «x», «i»)) ¦ («s»|replace(old='a', new=«s»))
        («s»|truncate) ¦ («s»|truncate(«i»)) ¦ («s»|truncate(«i», «b», «CUT», «i»))
        («s»|wordwrap) ¦ («s»|wordwrap(«i»)) ¦ («s»|wordwrap(«i», «b», «CUT», «b»))
        («s»|urlize) ¦ («s»|urlize(«i», «b», «s», rel=«s»)) ¦ («s»|urlize(extra_schemes=['tel:']))
        («x»|urlencode) ¦ («d»|urlencode) ¦ («d»|xmlattr) ¦ («d»|xmlattr(«b»)) ¦ ([«s»]|random)
        («x»|tojson) ¦ («d»|tojson(«K»)) ¦ («l»|tojson(indent=2)) ¦ («n»|filesizeformat(«b»))
        («l»|join) ¦ («l»|join(«s»)) ¦ («rows»|join(«CUT», attribute=«ATTR»)) ¦ «s».join(«ls»)
        («x»|default(«s»)) ¦ («x»|d(«s», «b»)) ¦ («ls»|min) ¦ («ls»|max(«b»)) ¦ («i»|pluralize)
        ('«%»' % «x») ¦ ('«%»|«%»' % («n», «x»)) ¦ ('«%»'|format(«n»)) ¦ («s» % «x»)
        ('%(a)s %(n).1f %%'|format(a=«x», n=«n»)) ¦ ('%(name)-6s|' % «d») ¦ ('%*d' % («K» + 2, «n»))
        (('<i>«%»'|safe) % «x») ¦ ('<i>{«:»}'|safe).format(«x») ¦ '{«:»}'.format(«n»)
        '{«:»}'.format(«n») ¦ '{«:»}'.format(«i») ¦ '{«:»}|{«:»}'.format(«s», «x») ¦ «s».format(«x»)
        '{1}{0!r}{k!s:>4}{{}}'.format(«x», «s», k=«x») ¦ '{0[0]}{1[a]}'.format(«l», «d»)
        '{:{}.{}f}'.format(«n», «K», «K») ¦ '{name!a}'.format_map(«d»)
        «s».capitalize() ¦ «s».casefold() ¦ «s».lower() ¦ «s».upper() ¦ «s».swapcase() ¦ «s».title()
        «s».center(«i», «CUT») ¦ «s».ljust(«i») ¦ «s».rjust(«i», '*') ¦ «s».zfill(«i»)
        «s».expandtabs() ¦ «s».expandtabs(«i») ¦ «s».strip() ¦ «s».lstrip(«CUT») ¦ «s».rstrip(«s»)
        «s».removeprefix(«CUT») ¦ «s».removesuffix(«s») ¦ «s».replace(«CUT», «s», «i»)
        («s»|safe).unescape() ¦ («s»|safe).striptags()
        («s»|regex_replace('«RE»', «SUB»)) ¦ («s»|regex_search('«RE»'))
        («s»|regex_replace('«RE»«RE»', «SUB», «b», «b», «K»)) ¦ («s»|regex_search('(«RE»)', '\\1'))
        (at|dateformat(«DATE»)) ¦ (at|timeformat(«DATE», «ZONE»))
        (at|datetimeformat(«DATE», tz=«ZONE»)) ¦ (lipsum(1)[:3]|string|list|join)
    """),
    "i": rules("""
        («l»|length) ¦ («s»|count) ¦ («d»|length) ¦ («s»|wordcount) ¦ («i» + «i») ¦ («i» % «i»)
        «s».find(«CUT») ¦ «s».rfind(«CUT», «i») ¦ «s».count(«CUT», «i», «i») ¦ «s».index(«CUT»)
        «s».rindex(«CUT») ¦ «l».count(«x») ¦ «ln».index(«n») ¦ [1, 2, 1].index(1, «i», «i»)
        randrange(3, 4) ¦ (now().year // 1000)
    """),
    "n": rules("""
        («n» + «n») ¦ («n» - «n») ¦ («n» * «n») ¦ («n» / «n») ¦ («n» // «n») ¦ («n» % «n»)
        («n» ** «K») ¦ ((«n»|abs) ** 0.5) ¦ (-«n») ¦ (+«n») ¦ («n» - «n» * «i» + «n» / 4) ¦ «i»
        («n»|abs) ¦ («n»|int) ¦ («s»|int) ¦ («x»|int(«i»)) ¦ («s»|int(base=«BASE»)) ¦ («s»|float)
        («x»|float(«n»)) ¦ («n»|round) ¦ («n»|round(«K»)) ¦ («n»|round(«K», «ROUND»))
        («n»|round(none)) ¦ («ln»|sum) ¦ («rows»|sum(attribute=«ATTR», start=«n»)) ¦ («ln»|max)
    """),
    "b": rules("""
        («x» «CMP» «x») ¦ («n» «CMP» «n») ¦ («s» «CMP» «s») ¦ («l» «CMP» «l») ¦ («d» == «d»)
        («n» < «n» <= «n») ¦ («x» in «l») ¦ («s» not in «s») ¦ («x» in «d») ¦ (not «x»)
        («b» and «b» or not «b») ¦ («x»|bool) ¦ («x» is «TEST») ¦ («x» is not «TEST»)
        («x» is «TEST») ¦ («n» is odd) ¦ («n» is even) ¦ («n» is divisibleby «i»)
        («n» is «ORDER»(«n»)) ¦ («s» is «ORDER» «s») ¦ («x» is in «l») ¦ («x» is sameas «x»)
        («s» is startingwith(«CUT»)) ¦ («s» is endingwith(«CUT»)) ¦ ('upper' is filter)
        («s» is test) ¦ «s».«IS»() ¦ «s».«IS»() ¦ «s».startswith(«CUT») ¦ (debug() is string)
        «s».endswith((«CUT», «s»), «i», «i») ¦ (range is callable)
    """),
    "ls": rules("""
        «s».split() ¦ «s».split(«CUT», «i») ¦ «s».rsplit(none, «i») ¦ «s».rsplit(«CUT», maxsplit=1)
        «s».splitlines() ¦ «s».splitlines(«b») ¦ «s».partition(«CUT») ¦ «s».rpartition(«CUT»)
        («s»|list) ¦ («s»|split(«CUT»)) ¦ («s»|lines) ¦ («ls»|sort) ¦ («ls»|sort(«b», «b»))
        («ls»|map('upper')«LIST») ¦ («ls»|map('replace', 'a', new=«s»)«LIST») ¦ «d».keys()
        («ls»|unique(«b»)«LIST») ¦ («ls»|select«LIST») ¦ [«s», «s»] ¦ («s»|regex_findall('«RE»'))
        («s»|regex_findall('«RE»«RE»', «b», «b»)) ¦ («rows»|map(attribute='name')«LIST»)
    """),
    "ln": rules("""
        range(«K») ¦ range(«K», «K», «K») ¦ («ln»|sort(reverse=«b»)) ¦ [«n», «n», «i»]
        («ln»|select('«OP»', «n»)«LIST») ¦ («ln»|reject('odd')«LIST») ¦ («ln»|unique«LIST»)
        («ln»|map('round', «K»)«LIST») ¦ «ln»[«SLICE»] ¦ («rows»|map(attribute='sub.n')«LIST»)
    """),
    "rows": rules("""
        («rows»|selectattr(«ATTR»)«LIST») ¦ («rows»|rejectattr(«ATTR», '«TEST»')«LIST»)
        («rows»|selectattr(«ATTR», '«OP»', «x»)«LIST») ¦ («rows»|sort(attribute=«ATTR»))
        («rows»|sort(«b», attribute='kind,n')) ¦ («rows»|unique(attribute=«ATTR»)«LIST»)
    """),
    "l": rules("""
        «ls» ¦ «ln» ¦ «rows» ¦ [«x», «x»] ¦ («x»,) ¦ («l» + «l») ¦ («l» * «K») ¦ «l»[«SLICE»]
        («x»|list) ¦ («l»|reverse«LIST») ¦ («l»|sort) ¦ «l».copy() ¦ «d».values() ¦ «PAIRS»
        («l»|batch(«K» + 2)«LIST») ¦ («l»|batch(3, «x»)«LIST») ¦ («l»|slice(«K», «x»)«LIST»)
        («rows»|map(attribute=«ATTR», default=«x»)«LIST») ¦ (ls|chain(ln)|list)
        («l»|sum(start=[]))
    """),
    "d": rules("""
        {«s»: «x», «x»: «n»} ¦ dict(z=«x», a=«n») ¦ dict(«d», b=«s») ¦ dict(«PAIRS») ¦ «d».copy()
        dict(**«d») ¦ («rows»|first) ¦ («rows»|max(attribute=«ATTR»))
    """),
    "x": rules("""
        «s» ¦ «s» ¦ «s» ¦ «n» ¦ «n» ¦ «i» ¦ «b» ¦ «b» ¦ «l» ¦ «l» ¦ «d» ¦ «l»[«i»] ¦ «d»[«s»]
        «d».name
        «l».0 ¦ «d».get(«KEY») ¦ «d».get(«x», «x») ¦ («l»|first) ¦ («l»|last) ¦ («x» and «x»)
        («x»|attr('a')) ¦ (ns|attr('v')) ¦ («rows»|groupby('kind')|map(attribute='grouper')|list)
    """),
}

PARTS = {
    "K": rules("0 ¦ 1 ¦ 1 ¦ 2 ¦ 2 ¦ 3 ¦ 5 ¦ 8 ¦ -1 ¦ -2"),
    "CUT": rules(
        r"'a' ¦ 'b' ¦ ' ' ¦ ',' ¦ '' ¦ ', ' ¦ '\n' ¦ '<' ¦ 'é' ¦ '&' ¦ ('<br>'|safe) ¦ 'l' ¦ '..'"
    ),
    "SLICE": rules(": ¦ «i»: ¦ :«i» ¦ «i»:«i» ¦ ::-1 ¦ «i»:«i»:«K» ¦ ::«K»"),
    "ATTR": rules("'name' ¦ 'kind' ¦ 'kind' ¦ 'n' ¦ 'n' ¦ 'up' ¦ 'sub.n' ¦ 'opt' ¦ 'nmae' ¦ 0"),
    "KEY": [*map(repr, KEYS), "'k7'", "1"],
    "LIST": ["|list", "|list", ""],
    "PAIRS": rules("""
        «d».items() ¦ («d»|items«LIST») ¦ («d»|dictsort) ¦ («d»|dictsort(«b», 'value', «b»))
        («rows»|groupby(«ATTR»)) ¦ («rows»|groupby(«ATTR», «s», «b»)) ¦ (ls|zip(ln)|list)
    """),
    "CMP": ["==", "!=", "<", "<=", ">", ">="],
    "ORDER": rules("eq ¦ equalto ¦ ne ¦ lt ¦ lessthan ¦ le ¦ gt ¦ greaterthan ¦ ge"),
    "OP": ["«CMP»", "«ORDER»"],
    "TEST": rules("""
        boolean ¦ callable ¦ defined ¦ defined ¦ escaped ¦ false ¦ float ¦ int ¦ integer ¦ iterable
        lower ¦ mapping ¦ none ¦ number ¦ safe ¦ sequence ¦ string ¦ true ¦ undefined ¦ upper
    """),
    "IS": [name for name in dir(str) if name.startswith("is")],
    "BASE": ["0", "2", "8", "16", "36", "1"],
    "ROUND": ["'common'", "'ceil'", "'floor'"],
    "%": ["%«FLAGS»«WIDTH»«PRECISION»«CONVERSION»", "%s", "%d", "%.2f"],
    "FLAGS": ["", "", "", "-", "0", "+", " ", "#", "+0", "-0", "#0"],
    "WIDTH": ["", "", "1", "8", "13"],
    "PRECISION": ["", "", ".0", ".1", ".2", ".3", ".17"],
    "CONVERSION": [*"ssssdddffffgeGEFiuxXorac"],
    ":": ["", ":«ALIGN»«WIDTH»«PRECISION»", *[":«ALIGN»«SIGN»«WIDTH»«GROUP»«PRECISION»«TYPE»"] * 3],
    "ALIGN": ["", "", "", "<", ">", "^", "*^", "é<", "0>", "=", "0="],
    "SIGN": ["", "", "", "+", " ", "-", "#", "0", "+0", "#0"],
    "GROUP": ["", "", ",", "_"],
    "TYPE": ["", "", *"ddffff%%geGEFnsbxXoc"],
    "RE": ["«ATOM»«REPEAT»"] * 4
    + ["(«RE»)", "(«RE»|«RE»)", "(?:«RE»«RE»)«REPEAT»", "^«RE»"]
    + ["«RE»$", "(?P<g>«RE»)", "«RE»|«RE»", r"\\b«RE»", r"«RE»\\Z", "(?i)«RE»", "(?m)^«RE»$"],
    "ATOM": rules(r"""
        a ¦ b ¦ e ¦ [ ] ¦ . ¦ , ¦ < ¦ & ¦ é ¦ { ¦ \\d ¦ \\w ¦ \\s ¦ \\W ¦ \\S ¦ \\. ¦ \\< ¦ \\n
        [a-f] ¦ [^a-z] ¦ [\\w-] ¦ []a[] ¦ [&&<] ¦ [^\\s,]
    """),
    "REPEAT": ["", "", "", "+", "+", "*", "?", "+?", "*?", "{2}", "{,2}", "{1,}"],
    "SUB": rules(r"'' ¦ '-' ¦ '<\\g<0>>' ¦ '\\1\\1' ¦ '\\g<g>\\n' ¦ '$1\\.' ¦ s"),
    "DATE": rules(
        "'%d.%m.%Y %H:%M:%S.%f' ¦ '%a %A %b %B %-d %y' ¦ '%I%p %j %U %W %w %z %% %x %X' ¦ '%c %Z'"
    ),
    "ZONE": rules("'UTC' ¦ 'Europe/Berlin' ¦ 'America/St_Johns'"),
    "NAME": rules("v ¦ v ¦ w ¦ s ¦ i"),
    "FILTER": rules("""
        upper ¦ title ¦ trim ¦ striptags ¦ indent(2, true) ¦ wordwrap(«i») ¦ replace(«CUT», «s»)
        lower|capitalize ¦ truncate(9) ¦ e ¦ length ¦ center(«i») ¦ urlencode ¦ default(«s», true)
    """),
    "LOOP": rules("""
        index ¦ index0 ¦ revindex ¦ revindex0 ¦ first ¦ last ¦ length ¦ depth ¦ depth0 ¦ previtem
        nextitem ¦ cycle('a', «x») ¦ changed(v)
    """),
    "CHANGE": rules("""
        lx.append(«x») ¦ ls.extend(«ls») ¦ ln.insert(«i», «n») ¦ ln.pop() ¦ lx.pop(«i») ¦ ls.sort()
        ln.remove(«n») ¦ ln.sort(reverse=«b») ¦ ls.reverse() ¦ lx.clear() ¦ d.update(«d», z=«x»)
        d.update(«PAIRS») ¦ d.setdefault(«KEY», «x») ¦ d.pop(«KEY») ¦ wide.pop(«KEY», «x»)
        wide.popitem() ¦ d.clear() ¦ d.setdefault('l', []).append(«x») ¦ wide.update(k7=«x»)
    """),
    "ARGS": ["", "«x»", "«x», «x»", "«x», w=«x»", "w=«x», z=«s»", "*«l»", "**«d»", "«s», «s», «n»"],
    "WITH": ["", "", " with context", " without context"],
    "RAW": [
        "a",
        " ",
        "\n",
        "<b>",
        "  \n ",
        "é&",
        "{ }",
        "{# note #}",
        "{% raw %}{{ v }}{% endraw %}",
    ],
    "SIMPLE": rules("""
        {{ «x» }} ¦ {{ «x» }} ¦ {{- «s» -}} ¦ {{ v }} ¦ {{ w }} ¦ {{ s }}{{ i }} ¦ «RAW» ¦ «RAW»
        {% set «NAME» = «x» %} ¦ {% set v = «s» %} ¦ {%- set v, w = «x», «n» -%} ¦ {{ «n», «s» }}
        {% set ns.v = «x» %} ¦ {% set ns.v = ns.v ~ «s» %} ¦ {{ ns.v }} ¦ {% print «x» %}
        {% print(«s»), «n» %} ¦ {% do «x» %} ¦ {% do «CHANGE» %}{{ lx }}{{ ls }}{{ ln }}{{ d }}
        {{ «CHANGE» }}{{ wide|list }}{{ wide.k7 is defined }}
    """),
    "TURN": rules("""
        «BODY» ¦ {{ loop.«LOOP» }}«TURN» ¦ {{ v }}{{ loop.«LOOP» }} ¦ {{ v }}«TURN»
        {% if «b» %}{% break %}{% endif %}«TURN»
        {% if loop.first %}{% continue %}{% endif %}«TURN»
    """),
    "BLOCK": rules("""
        {% if «x» %}«BODY»{% endif %}
        {% if «b»: %}«BODY»{% elif «x» %}«BODY»{% else %}«BODY»{% endif %}
        {% for v in «l» %}«TURN»{% endfor %} ¦ {% for v in «x» %}«TURN»{% else %}«BODY»{% endfor %}
        {% for v in «s» %}{{ v }}{{ loop.«LOOP» }}{% endfor %}
        {% for v in «x», «n» %}«TURN»{% endfor %}
        {% for v in «l» if v %}«TURN»{% endfor %} ¦ {% for v, w in «PAIRS» %}«TURN»{% endfor %}
        {% for v in «ls» if v not in lx %}{% do lx.append(v) %}«TURN»{% endfor %}
        {% for v in ln %}{% do ln.remove(v) %}«TURN»{% endfor %}
        {% for g in «rows»|groupby(«ATTR») %}{{ g.list }}{{ g|pprint }}{% endfor %}
        {% for v in «l» recursive %}«TURN»{{ loop(v) if v is iterable and v[0]!=v }}{% endfor %}
        {% with v=«x», w=v %}«BODY»{% endwith %} ¦ {% with %}«BODY»{% endwith %}
        {% set «NAME» %}«BODY»{% endset %}{{ v }} ¦ {% set v | «FILTER» %}«BODY»{% endset %}{{ v }}
        {% filter «FILTER» %}«BODY»{% endfilter %} ¦ {% autoescape «b» %}«BODY»{% endautoescape %}
        {% macro m(v, w=v) %}«BODY»{% endmacro %}«SIMPLE»{{ m(«ARGS») }}
        {% macro m(v=«x») %}{{ varargs }}{{ kwargs }}«BODY»{% endmacro %}{{ m(«ARGS»)|«FILTER» }}
        {% macro m(w) %}[{{ caller(«x») }}]{% endmacro %}{% call(v) m(«x») %}«BODY»{% endcall %}
        {% macro m(v) %}{{ caller is defined }}{% endmacro %}{{ m() ~ «s» }}{{ m.arguments }}
        {% set c = cycler(«x», «s») %}{{ c.next() }}{{ c.current }}{{ c.next() }}{{ c.reset() }}
        {% set j = joiner(«s») %}{% for v in «l» %}{{ j() }}{{ v }}{% endfor %}
    """),
    "USE": rules("""
        {% include 'part'«WITH» %} ¦ {% include ['gone', 'part'] %}
        {% include 'gone' ignore missing %}
        {% import 'part' as p«WITH» %}«SIMPLE»{{ p.show(«x») }}{{ p.v is defined }}{{ p }}
        {% from 'part' import show as f, v«WITH» %}{{ f(«s») }}
        {% for w in «l» %}{% include 'part' %}{% endfor %}
    """),
    "PART": ["{% set ns = namespace(v=1) %}«BODY»{% macro show(w) %}«BODY»{% endmacro %}«SIMPLE»"],
    "BASE_TEMPLATE": [
        "«SIMPLE»{% block a %}«BODY»{% block b %}«SIMPLE»{% endblock %}{% endblock a %}«SIMPLE»",
        "{% for v in «l» %}{% block a scoped %}«SIMPLE»{{ v }}{% endblock %}{% endfor %}",
        "{% with w=«s» %}{% block a %}{{ w }}{% endblock %}{% endwith %}{{ self.a()|upper }}",
        "{% block a required %}{% endblock %}«BODY»",
    ],
    "TEMPLATE": [
        *["{{ «x» }}"] * 3,
        *["{{ «s» }}"] * 5,
        *["{{ «n» }}", "{{ «b» }}", "{{ «l» }}"],
        *[
            "{{ «CHAIN» }}",
            "{% for v in «CHAIN», 1 %}{{ v }};{% endfor %}{{ «CHAIN» }}",
            "«SPACED»",
        ],
        # These have many names to one rule, and a short run must still show each at work.
        "{{ d is «TEST» }}{{ s.«IS»() }}{{ ln|select('«OP»', i)|list }}{{ «ls» }}",
        *["«START»«BODY»«BODY»"] * 5,
        "«START»«SIMPLE»«USE»«SIMPLE»",
        "«START»«SIMPLE»{% extends 'base' %}«BODY»{% block a %}«BODY»{{ super() }}{% endblock %}",
        "«START»{% if «b» %}{% extends 'base' %}{% endif %}«RAW»{% block b %}«BODY»{% endblock %}",
    ],
    # With few brackets, to try precedence, and what the lexer makes of odd spellings.
    "CHAIN": [
        "«OPERAND» «INFIX» «CHAIN»",
        "«OPERAND» «INFIX» «OPERAND»",
        "«OPERAND»«INFIX»«OPERAND»",
    ],
    "OPERAND": ["2", "3", "i", "n", "i", "0", "'a'"] * 3
    + rules("""
        -«OPERAND» ¦ +«OPERAND» ¦ not «OPERAND» ¦ «OPERAND»|abs ¦ «OPERAND»|string ¦ («CHAIN»)
        ln.0
        i is odd ¦ -i is not eq 2 ¦ n|abs is divisibleby 2 ¦ ln[-1] ¦ [«CHAIN»,]
        1.5 ¦ 1e2 ¦ 1E-2 ¦ 00 ¦ 0b11 ¦ 0o7 ¦ 1_0.0_1 ¦ row . n ¦ None ¦ 'a' 'b'
    """),
    "INFIX": rules("""
        + ¦ - ¦ * ¦ / ¦ // ¦ % ¦ ~ ¦ + ¦ - ¦ * ¦ == ¦ < ¦ >= ¦ and ¦ or ¦ in ¦ not in ¦ , ¦ if
        if «OPERAND» else ¦ ** 2 *
    """),
    "SPACED": ["«GAP»«TAG»«GAP»", "«SPACED»«GAP»«TAG»"],
    "GAP": ["", " ", "\n", " \n\t", "a ", " b\n\n", "\xa0", "}}", "%}", "{", "\x0b\x85"],
    "TAG": rules("""
        {{«TRIM» 1 «DASH»}} ¦ {#«TRIM» a «TRIM»#} ¦ {#«TRIM»#} ¦ {{«TRIM»i«DASH»}} ¦ {{ {'a':{} }}}
        {%«TRIM» if 1 «TRIM»%}«GAP»{%«TRIM»endif«TRIM»%} ¦ {{ '}}«GAP»' }}
        {%«TRIM» raw «DASH»%}«GAP»{{«GAP»{%«TRIM» endraw «TRIM»%}
    """),
    "TRIM": ["«DASH»", "«DASH»", "+"],
    "DASH": ["", "-"],
    "START": ["{% set ns = namespace(v=0) %}", "{% set ns, v, w = namespace({'v': s}), n, s %}"],
}


def expand(rng: random.Random, kind: str, depth: int) -> str:
    """A text of `kind`, with at most `depth` expressions or blocks within each other."""
    if kind == "BODY":
        parts = ["BLOCK" if depth > 0 and rng.random() < 0.5 else "SIMPLE" for _ in range(2)]
        return "".join(expand(rng, part, depth - 1) for part in parts[: rng.randint(1, 2)])
    if kind in PARTS:
        rule = rng.choice(PARTS[kind])
    else:
        if rng.random() < 0.04:
            kind = rng.choice(list(LEAVES))
        if depth <= 0 or rng.random() < 0.15:
            leaf = rng.choice(LEAVES[kind])
            return f"({leaf})" if leaf[0] in "-0123456789" else leaf
        rule = rng.choice(EXPRESSIONS[kind])
        depth -= not re.fullmatch("«[a-z]+»", rule)
    return re.sub("«(.+?)»", lambda hole: expand(rng, hole[1], depth), rule)
