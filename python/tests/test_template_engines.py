"""`SanitizedHtml` in the templates of Django and Jinja."""

import subprocess
import sys

import django.template
import jinja2
import pytest
from django.conf import settings
from django.template.defaultfilters import register
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from markupsafe import Markup

from fumehood import clean_article, clean_mail

settings.configure(USE_I18N=False)

HTML = clean_article("<p>One &lt;i> <b>two three</b> four")


def in_django(source, value):
    template = django.template.Engine().from_string(source)
    return template.render(django.template.Context({"v": value}))


def in_jinja(source, value):
    return jinja2.Environment(autoescape=True).from_string(source).render(v=value)


@pytest.mark.parametrize("render", [in_django, in_jinja])
def test_markup_is_printed_and_the_rest_is_escaped(render):
    html = clean_article("<b>&lt;i>")
    folded = clean_mail("Yes<blockquote type=cite>Lunch?").folded("More")
    assert render("{{ v }}", html) == "<b>&lt;i&gt;</b>"
    assert render("{{ v }}", folded) == folded
    assert render("{{ v }}", html.to_text()) == "&lt;i&gt;"
    assert render("{{ v }}", html.excerpt(9).text) == "&lt;i&gt;"
    for joined in [html + "<", "<" + html, f"{html}<"]:
        assert "<" not in render("{{ v }}", joined)


def test_truncatewords_html_keeps_the_tags():
    assert in_django("{{ v|truncatewords_html:3 }}", HTML) == "<p>One &lt;i&gt; <b>two …</b></p>"


@pytest.mark.parametrize("name", sorted(set(register.filters) - {"random", "pprint"}))
@pytest.mark.parametrize("argument", ["", ":9", ":'<br>'", ":v"])
def test_every_django_filter_treats_it_as_a_safe_string(name, argument):
    def outcome(value):
        try:
            return in_django(f"{{{{ v|{name}{argument} }}}}", value)
        except Exception as error:
            return type(error)

    assert outcome(HTML) == outcome(mark_safe(HTML[:]))


def test_it_joins_the_safe_strings_of_both():
    for joined in [HTML + mark_safe("<hr>"), HTML + Markup("<hr>"), format_html("{}<hr>", HTML)]:
        assert joined.__html__() == f"{HTML}<hr>"
    assert (Markup("<hr>") + HTML).__html__() == f"<hr>{HTML}"


def test_django_is_not_needed():
    program = """if True:
        import sys
        sys.modules["django"] = None
        import fumehood, markupsafe
        html = fumehood.clean_article("<b>x")
        print(*map(markupsafe.escape, [html, html + "<", html + markupsafe.Markup("<hr>")]))
    """
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["<b>x</b>", "&lt;b&gt;x&lt;/b&gt;&lt;", "<b>x</b><hr>"]
