"""Whole messages."""

import base64
from email.message import EmailMessage

import pytest

from fumehood import (
    Budget,
    MessageError,
    Policy,
    SanitizedHtml,
    clean_message,
    message_attachment,
)

GIF = base64.b64decode("R0lGODlhAgACAAAAACH5BAEKAAEALAAAAAACAAIAAAICTAEAOw==")
PAGE = b"<script>steal()</script>"


@pytest.fixture(scope="module")
def source():
    mail = EmailMessage()
    mail["Subject"] = "Re: Café <b>"
    mail["From"] = "Zoë <zoe@example.org>"
    for name in ["To", "Cc", "Bcc", "Reply-To"]:
        mail[name] = f"{name.lower()}@example.org"
    mail["Date"] = "Mon, 02 Mar 2026 09:14:00 +0100"
    mail["Message-ID"] = "<2@example.org>"
    mail["In-Reply-To"] = "<1@example.org>"
    mail.set_content(
        "<p onclick=x>Yes.<img src=cid:logo><img src=https://a.example/seen></p>"
        "<blockquote type=cite>Lunch?</blockquote>",
        subtype="html",
    )
    mail.add_related(GIF, "image", "gif", cid="<logo>", disposition="inline")
    mail.add_attachment(PAGE, "text", "html", filename="../menu.html")
    return mail.as_bytes()


def test_the_headers(source):
    headers = clean_message(source).headers
    [sender] = headers.from_
    assert (sender.name, sender.address) == ("Zoë", "zoe@example.org")
    assert str(sender) == "Zoë <zoe@example.org>"
    others = [*headers.to, *headers.cc, *headers.bcc, *headers.reply_to]
    assert [str(each).partition("@")[0] for each in others] == ["to", "cc", "bcc", "reply-to"]
    assert headers.subject == "Re: Café <b>"
    assert headers.date.isoformat() == "2026-03-02T09:14:00+01:00"
    assert (headers.message_id, headers.references) == ("2@example.org", ["1@example.org"])


@pytest.mark.parametrize(
    ("written", "read"),
    [("2 Mar 2026 09:14:00", "2026-03-02 09:14:00+00:00"), ("31 Feb 2026 09:14:00 +0000", "None")],
)
def test_odd_dates(written, read):
    assert str(clean_message(f"Date: {written}\n\nHi".encode()).headers.date) == read


def test_the_parts_and_their_text(source):
    message = clean_message(bytearray(source))
    [part] = message.parts
    assert type(part) is SanitizedHtml
    assert "onclick" not in part
    assert base64.b64encode(GIF).decode() in part
    assert message.text() == "Yes.\n\nLunch?"
    assert message.snippet() == message.new_text() == part.new_text() == "Yes."
    assert (message.has_quote(), message.blocked_resources()) == (True, 1)
    assert "<summary>&lt;more&gt;</summary>" in part.folded("<more>").__html__()


def test_pictures_are_served_by_number_and_remote_content_by_the_proxy(source):
    policy = Policy("mail", proxy={"url": "/camo/", "key": "k"})
    message = clean_message(source, policy=policy, attachment_urls="/7/", remote_content=True)
    assert 'src="/7/1"' in message.parts[0]
    assert 'src="/camo/' in message.parts[0]
    picture = message_attachment(source, 1)
    assert (picture.read(), picture.http_headers["content-type"]) == (GIF, "image/gif")
    assert message_attachment(source, 9) is None


def test_an_attachment_is_not_served_as_its_own_type(source):
    [file] = clean_message(source).attachments
    assert (file.name, file.content_type, file.is_shown) == ("menu.html", "text/html", False)
    assert (file.read(), file.size_bytes, file.refusal) == (PAGE, len(PAGE), None)
    assert file.http_headers["content-type"] == "application/octet-stream"
    assert message_attachment(source, file.number) == file


def test_a_refused_part_is_listed(source):
    message = clean_message(source, policy=Policy("mail", budget=Budget(input_bytes=9)))
    assert "more text than the limit" in message.attachments[0].refusal


def test_the_charset_is_for_parts_that_name_none():
    assert clean_message(b"Subject: a\n\n\xe4\xe0", charset="windows-1251").text() == "да"


def test_what_a_hook_raises_reaches_the_caller(source):
    with pytest.raises(ZeroDivisionError):
        clean_message(source, policy=Policy("mail", attribute_hook=lambda _: 1 / 0))


@pytest.mark.parametrize("read", [clean_message, lambda source: message_attachment(source, 0)])
def test_other_bytes_are_no_message(read):
    with pytest.raises(MessageError, match="not a mail message"):
        read(GIF)
