"""A bad argument is a `TypeError` or a `ValueError` whose message names it."""

import re

import pytest

import fumehood
import fumehood.templates

MESSAGE = b"Subject: a\n\nHi"

# A call, and the name that its error must have.
CALLS = [
    ("Budget(input_bytes=-1)", "input_bytes"),
    ("Budget(work=1 << 80)", "work"),
    ("Budget(tree_depth='9')", "tree_depth"),
    ("Budget(cpu_seconds='9')", "cpu_seconds"),
    ("clean_article(b'x')", "html"),
    ("clean_article('', budget=9)", "budget"),
    ("clean_article('', base=9)", "base"),
    ("clean_article('', bass='')", "bass"),
    ("clean_article('', id_prefix='\\ud800')", "id_prefix"),
    ("clean_article('').excerpt(-1)", "max_chars"),
    ("clean_mail('', attachments=['a'])", "attachments"),
    ("clean_mail('', attachments={'a': 1})", "attachments"),
    ("clean_mail('', remote_content=None)", "remote_content"),
    ("clean_mail('', dark_scheme=1)", "dark_scheme"),
    ("clean_mail('', mail_kind='spam')", "mail_kind"),
    ("clean_mail('').folded(None)", "label"),
    ("plain_text_to_html(None)", "text"),
    ("plain_text_to_html('', flowed='no')", "flowed"),
    ("Policy('blog')", "preset"),
    ("Policy(None)", "preset"),
    ("Policy(budget=9)", "budget"),
    ("Policy(allow_tags='b')", "allow_tags"),
    ("Policy(allow_tags=[b'b'])", "allow_tags"),
    ("Policy(allow_tags={'b', 1})", "allow_tags"),
    ("Policy(allow_tags=['\\ud800'])", "allow_tags"),
    ("Policy(link_rel=float('nan'))", "link_rel"),
    ("Policy(proxy='/camo/')", "proxy"),
    ("Policy(url_hook='x')", "url_hook"),
    ("Policy.from_toml(b'')", "text"),
    ("Policy.from_toml('', allow_tags=['b'])", "allow_tags"),
    ("Policy.from_file(None)", "path"),
    ("Policy.from_file('a.yaml')", "path"),
    ("Policy().clean(None)", "html"),
    ("Policy().clean('', values={'a': 1})", "values"),
    ("Policy().clean_many('<b>')", "bodies"),
    ("Policy().clean_many([''] * 99 + [None])", "bodies[99]"),
    ("Policy().clean_many([''], [])", "contexts"),
    ("Policy().clean_many([''], {'base': None})", "contexts"),
    ("Policy().clean_many(['', ''], [{}, {'base': 'x'}])", "contexts[1]: base"),
    ("clean_many(None)", "bodies"),
    ("clean_many([], Policy())", "cleaner"),
    ("clean_many([], threads=0)", "threads"),
    ("clean_many([], threads='2')", "threads"),
    ("clean_message('Subject: a')", "source"),
    ("clean_message(MESSAGE, policy='mail')", "policy"),
    ("clean_message(MESSAGE, attachment_urls='javascript:')", "attachment_urls"),
    ("clean_message(MESSAGE, charset=1251)", "charset"),
    ("message_attachment(MESSAGE, -1)", "number"),
    ("Template(b'')", "source"),
    ("Template('', escape='HTML')", "escape"),
    ("Template('', missing=1)", "missing"),
    ("Template('', includes={'a': None})", "includes"),
    ("Template('', fuel=-1)", "fuel"),
    ("Batch([''])", "templates"),
    ("Mail('', Template(''))", "subject"),
    ("RemoteCall(Template(''), {'X': ''})", "headers"),
    ("Export(Template(''), None)", "max_output_bytes"),
    ("Worker(deadline=-1)", "deadline"),
    ("Worker(deadline=0)", "deadline"),
    ("Worker(max_children=0)", "max_children"),
    ("Worker(spares='1')", "spares"),
    ("Worker(confinement='none')", "confinement"),
    ("Worker(executable='')", "executable"),
    ("Worker(json_default=1)", "json_default"),
    ("Worker().render('')", "job"),
    ("Worker().render(Template(''), [])", "context"),
    ("Worker().render(Template(''), {'v': float('nan')})", "context"),
    ("Worker().render_each(Template(''), {})", "contexts"),
    ("Worker().render_each(Template(''), [{}, {'v': b''}])", "contexts[1]"),
]


@pytest.mark.parametrize(("call", "name"), CALLS)
def test_the_message_names_the_argument(call, name):
    with pytest.raises((TypeError, ValueError)) as error:
        eval(call, {**vars(fumehood), **vars(fumehood.templates), "MESSAGE": MESSAGE})
    assert re.match(f"`?{re.escape(name)}|unknown key `{name}`", str(error.value))
