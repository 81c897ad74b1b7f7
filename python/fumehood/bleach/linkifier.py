"""Makes links of the addresses in text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from fumehood._native import AddressFinder, BleachLinker
from fumehood.bleach._settings import names
from fumehood.bleach.callbacks import Callback, nofollow

Finder = AddressFinder | re.Pattern[str]

DEFAULT_CALLBACKS: list[Callback] = [nofollow]

TLDS = """aero arpa asia biz cat com coop edu gov info int jobs mil mobi museum name net org
    post pro tel travel xxx ac ad ae af ag ai al am an ao aq ar as at au aw ax az ba bb bd be bf
    bg bh bi bj bm bn bo br bs bt bv bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cx cy
    cz de dj dk dm do dz ec ee eg er es et eu fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn
    gp gq gr gs gt gu gw gy hk hm hn hr ht hu id ie il im in io iq ir is it je jm jo jp ke kg kh
    ki km kn kp kr kw ky kz la lb lc li lk lr ls lt lu lv ly ma mc md me mg mh mk ml mm mn mo mp
    mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk pl pm
    pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd se sg sh si sj sk sl sm sn so sr ss st su sv
    sx sy sz tc td tf tg th tj tk tl tm tn to tp tr tt tv tw tz ua ug uk us uy uz va vc ve vg vi
    vn vu wf ws xn ye yt yu za zm zw""".split()  # noqa: SIM905
#: The schemes that an address in text may have.
PROTOCOLS = frozenset(
    """afs aim callto ed2k feed ftp gopher http https irc mailto news nntp rsync rtsp sftp ssh tag
    telnet urn webcal xmpp""".split()  # noqa: SIM905
)
#: The tags that `Linker` leaves as markup. Any other shows as text.
HTML_TAGS = frozenset(
    """a abbr address area article aside audio b base bdi bdo blockquote body br button canvas
    caption cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img
    input ins kbd keygen label legend li link map mark menu meta meter nav noscript object ol
    optgroup option output p param picture pre progress q rp rt ruby s samp script section select
    slot small source span strong style sub summary sup table tbody td template textarea tfoot th
    thead time title tr track u ul var video wbr""".split()  # noqa: SIM905
)


def build_url_re(tlds: Iterable[str] = TLDS, protocols: Iterable[str] = PROTOCOLS) -> AddressFinder:
    """A `url_re` for web addresses under these top-level domains. It is no regular expression."""
    return AddressFinder(_words("tlds", tlds), _words("protocols", protocols))


def build_email_re(tlds: Iterable[str] = TLDS) -> AddressFinder:
    """An `email_re` for mail addresses under these top-level domains."""
    return AddressFinder(_words("tlds", tlds), None)


def _words(argument: str, given: Iterable[str]) -> list[str]:
    words = list(names(argument, given))
    if not all(isinstance(word, str) for word in words):
        raise TypeError(f"{argument} must hold only str")
    return words


URL_RE = build_url_re()
EMAIL_RE = build_email_re()


class LinkifyFilter:
    """Put this class, or a `functools.partial` of it, in the `filters` of a `Cleaner`."""

    def __init__(
        self,
        source: object = None,
        callbacks: Iterable[Callback] | None = DEFAULT_CALLBACKS,
        skip_tags: Iterable[str] | None = None,
        parse_email: bool = False,
        url_re: Finder = URL_RE,
        email_re: Finder = EMAIL_RE,
    ) -> None:
        """`Linker` describes the arguments. `source` is not used."""
        if not isinstance(callbacks, Iterable | None):
            raise TypeError(f"callbacks must be a list, not {type(callbacks).__name__}")
        self.callbacks = list(callbacks or ())
        if not all(map(callable, self.callbacks)):
            raise TypeError("callbacks must hold only functions")
        for argument, finder in (("url_re", url_re), ("email_re", email_re)):
            if not (isinstance(finder, AddressFinder) or hasattr(finder, "finditer")):
                raise TypeError(f"{argument} must be a compiled pattern")
        self.skip_tags = _words("skip_tags", skip_tags or ())
        self.parse_email = parse_email
        self.url_re = url_re
        self.email_re = email_re

    def _apply(self, text: str, recognized: frozenset[str] | None) -> str:
        mailboxes = self.email_re if self.parse_email else None
        linker = _linker(recognized)
        return linker.linkify(text, self.callbacks, list(self.skip_tags), self.url_re, mailboxes)


class Linker(LinkifyFilter):
    """Makes links of addresses, and shows every link to its callbacks. It sanitizes nothing."""

    def __init__(
        self,
        callbacks: Iterable[Callback] | None = DEFAULT_CALLBACKS,
        skip_tags: Iterable[str] | None = None,
        parse_email: bool = False,
        url_re: Finder = URL_RE,
        email_re: Finder = EMAIL_RE,
        recognized_tags: Iterable[str] = HTML_TAGS,
    ) -> None:
        """Keeps the settings.

        Args:
            callbacks: Each may change or drop a link, new or not. See `fumehood.bleach.callbacks`.
            skip_tags: The elements whose text gains no links.
            parse_email: Whether mail addresses become links too.
            url_re: From `build_url_re`, or a compiled pattern of your own.
            email_re: From `build_email_re`, or a compiled pattern of your own.
            recognized_tags: Any other tag shows as text.
        """
        super().__init__(None, callbacks, skip_tags, parse_email, url_re, email_re)
        self._recognized = names("recognized_tags", recognized_tags)

    def linkify(self, text: str) -> str:
        """`text` with its links."""
        return self._apply(text, self._recognized)


@lru_cache(maxsize=16)
def _linker(recognized: frozenset[str] | None) -> BleachLinker:
    if recognized is None:
        return BleachLinker(None)
    return BleachLinker([tag.lower() for tag in _words("recognized_tags", recognized)])
