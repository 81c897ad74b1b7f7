//! Quotes, the fold's text and the snippet. The replies are model-written, after each program's markup.

use fumehood_core::{MailKind, SanitizedHtml, TextFormat, plain_text_to_html};

use crate::soundness::assert_sound;
use crate::support::{clean, clean_with, content, context};

const OUTLOOK_HEADER: &str = "border:none;border-top:solid #E1E1E1 1.0pt;padding:3.0pt 0cm 0cm 0cm";
const FIELDS: &str =
    "<b>From:</b> a@a.example<br><b>Sent:</b> Monday<br><b>To:</b> b<br><b>Subject:</b> c";
const WROTE: &str = "On Mon, 2 Mar 2026 at 09:14, Desk &lt;a@a.example&gt; wrote:";

fn plain(text: &str) -> SanitizedHtml {
    clean(&plain_text_to_html(text, TextFormat::Fixed))
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_programs_quote_is_marked_and_kept() {
    for quote in [
        // Gmail, Proton Mail and Yahoo.
        "<div class='gmail_quote gmail_quote_container'><div class=gmail_attr>On Monday:</div><blockquote class=gmail_quote>Old</blockquote></div>",
        &format!(
            "<div class=gmail_extra><br><div class=gmail_quote>{WROTE}<br><blockquote class=gmail_quote>Old</blockquote></div></div>"
        ),
        "<div class=x_gmail_quote>Old</div>",
        &format!(
            "<div class=protonmail_quote>{WROTE}<br><blockquote class=protonmail_quote>Old</blockquote></div>"
        ),
        "<div id=ydp1yahoo_quoted_2 class=ydp1yahoo_quoted>Old</div>",
        // Apple Mail and Thunderbird.
        "<blockquote type=CITE>Old</blockquote>",
        &format!(
            "<div><br><blockquote type=cite>{WROTE}<br></blockquote></div><blockquote type=cite>Old</blockquote>"
        ),
        "<div class=moz-cite-prefix>On Monday:</div><blockquote type=cite cite=mid:a>Old</blockquote>",
        // Outlook on the web, for Mac and for Windows, Outlook Express and Windows Mail.
        "<div id=appendonsend></div><hr><div id=divRplyFwdMsg>From: A</div><div>Old</div>",
        "<div><div id=x_divRplyFwdMsg>From: A</div></div>Old",
        "<span id=OLK_SRC_BODY_SECTION>Old</span>",
        &format!("<div><div style='{OUTLOOK_HEADER}'><p>Feladó: A</p></div></div><p>Old</p>"),
        &format!(
            "<div style='border-top:solid windowtext 1pt'><p>{FIELDS}<o:p></o:p></p></div><table><td>Old</table>"
        ),
        &format!(
            "<div align=center><font><span><hr tabindex=-1></span></font></div><p><font>{FIELDS}</font><p><img>Old"
        ),
        &format!(
            "<blockquote><div>----- Original Message -----</div>{FIELDS}<div>Old</div></blockquote>"
        ),
        "<div><b>От:</b>&nbsp;a<br><b>Отправлено:</b> \u{200e}2<br><b>Кому:</b> b</div><div>Old</div>",
        // AOL, Zimbra, GMX, Hotmail, Yandex, Mail.ru, Zoho, Samsung and QQ.
        &format!(
            "<font><div>-----Original Message-----<br>{FIELDS}<br><pre>Old</pre></div></font>"
        ),
        &format!("<div><hr id=zwchr>{FIELDS}<br><br>Old<br></div>"),
        "<div>&nbsp;<div name=quote><div>Gesendet: Montag</div><div name=quoted-content>Old</div></div></div>",
        "<div>&gt; Subject: a<br>&gt; From: b<br>&gt; <br>&gt; Old<br></div>",
        "<p>02.03.2026, 09:14, \"Desk\" &lt;<a href=mailto:a@a.example>a@a.example</a>&gt;:</p><blockquote>Old</blockquote>",
        "<br>Понедельник, 2 марта 2026, 9:14 +03:00 от Desk &lt;a@a.example&gt;:<br><blockquote><style>p{top:0}</style>Old</blockquote>",
        "<div>---- On Mon, 02 Mar 2026 09:14:00 +0100 Desk wrote ---</div><blockquote id=blockquote_zmail>Old</blockquote>",
        "<div>-------- Original message --------</div><div>From: a</div><div>Date: 2</div><div>Old</div>",
        "<div>------------------&nbsp;原始邮件&nbsp;------------------</div><div>发件人: a</div>Old",
    ] {
        let raw = format!("<p>New</p>{quote}");
        let html = clean(&raw);
        assert!(content(&html).starts_with("<p>New</p>") && html.to_text().contains("Old"));
        assert_eq!(
            (&*html.new_text(), &*html.snippet()),
            ("New", "New"),
            "{html}"
        );
        assert!(html.has_quote());
        assert_sound(&raw);
    }
}

#[test]
fn in_plain_text_the_line_above_a_quote_is_part_of_it() {
    for attribution in [
        "On Mon, Mar 2, 2026 at 9:14 AM Desk <a@a.example> wrote:",
        "On Mon, Mar 2, 2026 at 9:14 AM The desk <\na@a.example> wrote:\n",
        "On Mon, Mar 2, 2026 at 9:14 AM The desk <a@a.example>\nwrote:",
        "On 02/03/26, Desk wrote:",
        "Desk <a@a.example> writes:",
        "Desk J. Two <a@a.example> writes:",
        "\"Desk, The\" <a@a.example> writes:",
        "On Mon, Mar 2, 2026 at 9:14 AM The desk <\na2000@a.example> wrote:",
        "Am Mo., 2. März 2026 um 09:14 Uhr schrieb Desk <a@a.example>:",
        "Desk schrieb am 02.03.2026 um 09:14:",
        "Le lun. 2 mars 2026 à 09:14, Desk a écrit\u{a0}:",
        "El lun, 2 mar 2026 a las 9:14, Desk escribió:",
        "Em seg., 2 de mar. de 2026 às 09:14, Desk escreveu:",
        "Il giorno lun 2 mar 2026 alle ore 09:14 Desk ha scritto:",
        "Op ma 2 mrt 2026 om 09:14 schreef Desk:",
        "W dniu 2.03.2026 o 09:14, Desk pisze:",
        "пн, 2 мар. 2026 г. в 09:14, Desk <a@a.example>:",
        "2026年3月2日(月) 9:14 Desk <a@a.example>:",
        "在 2026年3月2日，09:14，Desk 写道：",
        "Desk <a@a.example> 于2026年3月2日周一 09:14写道：",
        "2026년 3월 2일 (월) 오전 9:14, Desk님이 작성:",
        "-----Original Message-----\nFrom: a\nSent: Monday\n",
    ] {
        for (text, new) in [
            (format!("New\n{attribution}\n> Old\n>\n>> Older\n"), "New"),
            (
                format!("{attribution}\n> Old\n\nNew\n\n> Old\nMore"),
                "New More",
            ),
        ] {
            assert_eq!(words(&plain(&text).new_text()), new, "{text}");
        }
    }
}

#[test]
fn in_plain_text_a_header_starts_the_earlier_mail() {
    for header in [
        "-----Original Message-----",
        "-----Ursprüngliche Nachricht-----\nVon: a",
        "________________________________\nDate: 2\nSubject: c\nFrom: a\nTo: b",
        "*From:* a\n*Sent:* 2\n*To:* b,\nc\n*Subject:* d",
        "De\u{a0}: a\nEnvoyé\u{a0}: 2\nÀ\u{a0}: b\nObjet\u{a0}: c",
        "De: a\nEnviado el: 2\nPara: b\nAsunto: c",
        "Da: a\nInviato: 2\nA: b\nOggetto: c",
        "Van: a\nVerzonden: 2\nAan: b\nOnderwerp: c",
        "发件人：a\n发送时间：2\n收件人：b\n主题：c",
        "差出人: a\n送信日時: 2\n宛先: b\n件名: c",
    ] {
        assert_eq!(
            plain(&format!("New\n\n{header}\n\nOld\n> Older\nOld")).new_text(),
            "New",
            "{header}"
        );
    }
}

#[test]
fn what_the_sender_wrote_beside_a_quote_is_not_marked() {
    let quote = "<blockquote class=gmail_quote>Old</blockquote>";
    for (raw, new) in [
        (
            format!("<div class=gmail_quote>{WROTE}{quote}<div>a</div>{quote}b</div>"),
            "a b",
        ),
        (
            format!("a<div class=gmail_quote>{quote}</div><div class=gmail_quote>b</div>"),
            "a b",
        ),
        (
            format!("<div class=moz-cite-prefix>a<br><br>{WROTE}<br></div>{quote}"),
            "a",
        ),
        (
            format!("<p>a<br>{WROTE}</p><blockquote>Old</blockquote>b<blockquote>c</blockquote>"),
            "a b c",
        ),
        (
            format!("a<p>This is what the desk wrote:{quote}"),
            "a This is what the desk wrote:",
        ),
        (
            format!("a<p>In 2024 they wrote:{quote}"),
            "a In 2024 they wrote:",
        ),
        (
            format!("a<p>Yes. On 1.2.26 b wrote:{quote}"),
            "a Yes. On 1.2.26 b wrote:",
        ),
        (
            format!("<p>10 is fine. On 1.2.26 b wrote:{quote}"),
            "10 is fine. On 1.2.26 b wrote:",
        ),
        (
            format!("On 3 May 2026 we open.<br>{WROTE}{quote}"),
            "On 3 May 2026 we open.",
        ),
        (
            format!("a<p>On 2 March 2026 I paid 500 EUR, although you wrote:{quote}"),
            "a On 2 March 2026 I paid 500 EUR, although you wrote:",
        ),
        (
            format!("a<p>Refund to a@a.example by 17:00 as here:{quote}"),
            "a Refund to a@a.example by 17:00 as here:",
        ),
        (
            format!("2026 is agreed<br>Desk &lt;a@a.example&gt; wrote:{quote}"),
            "2026 is agreed",
        ),
        (format!("Berlin red<hr>{FIELDS}<p>Old"), "Berlin red"),
        (format!("See below{quote}a"), "See below a"),
        (format!("a<p>A: yes<p>b<p>{FIELDS}<p>Old"), "a A: yes b"),
        (
            format!("a<blockquote><hr>{FIELDS}<br>Old</blockquote>b"),
            "a b",
        ),
        (
            "a<blockquote type=cite><div id=divRplyFwdMsg>b</div>c</blockquote>d".into(),
            "a d",
        ),
    ] {
        assert_eq!(words(&clean(&raw).new_text()), new, "{raw}");
        assert_sound(&raw);
    }
}

#[test]
fn when_in_doubt_nothing_is_marked() {
    for raw in [
        // Forwards.
        "a<div class=gmail_quote><div class=gmail_attr>---------- Forwarded message ---------<br>From: a</div>b<blockquote type=cite>c</blockquote></div>",
        &format!("a<div class=gmail_quote>------ Továbbított üzenet ------<br>{FIELDS}<br>b</div>"),
        "a<blockquote type=cite><div>Begin forwarded message:</div>b</blockquote>",
        "a<div>Anfang der weitergeleiteten Nachricht:<br></div><blockquote type=cite>b</blockquote>",
        &format!(
            "a<div class=moz-forward-container>-------- Original Message --------<br>{FIELDS}</div>"
        ),
        // Nothing would be left.
        "<div class=gmail_quote>a</div>",
        "<title>a</title><p hidden>b</p>&nbsp;<blockquote type=cite>c</blockquote><img width=1>",
        &format!("<hr>{FIELDS}<p>a"),
        // It is not a whole line.
        "I agree <span class=not_gmail_quote>not </span>to pay",
        "I agree <span id=OLK_SRC_BODY_SECTION>not </span>to pay",
        "I agree <span id=divRplyFwdMsg></span><br>to nothing",
        "I agree <div class=gmail_quote style=display:inline>not </div>to pay",
        // It only looks like a quote.
        "a<blockquote>b</blockquote><div style='border-top:solid #e1e1e1 1pt;padding:9pt'>c:</div>",
        "a<div class=gmail_quoted data-fumehood-quote>b</div>",
        "Your ticket<hr>From: Leeds<br>To: York<br>Date: 2 March<p>Platform 2",
        "A new message<hr>From: a@a.example<br>Date: 2 March<br>Subject: Help<p>It broke",
        "News<br>&gt; Read more<br>&gt; Shop now",
        &format!("a<p>{WROTE}<p>b"),
        &format!("a<div class=gmail_quote>{WROTE}<br>b</div>"),
        "Done.<p>From: Checking<br>To: Savings<br>Sent: 2 March<p>500",
        "a<p>Error from 2026-03-02 for a@a.example:<blockquote>Disk full</blockquote>",
        // The answers are within it.
        "See below<div class=yahoo_quoted><p>When?<p style=color:red>Now</div>",
        &format!("インラインで回答します<hr>{FIELDS}<p>a"),
        &format!("My answers are below in red.<hr>{FIELDS}<p>When? <font color=red>Now</font>"),
    ] {
        let html = clean(raw);
        assert!(!html.has_quote(), "{html}");
        assert_eq!(html.folded("More").to_string(), html.as_str());
    }
    let forward = clean_with(
        &format!("a<hr>{FIELDS}<p>b"),
        &context().with_mail_kind(MailKind::Forward),
    );
    assert!(!forward.has_quote());
}

#[test]
fn in_a_new_mail_only_what_a_program_has_introduced_is_a_quote() {
    for (raw, is_quote) in [
        (
            format!("Is this a fraud?<p>{FIELDS}<p>b<p>Cancel my order"),
            false,
        ),
        (
            plain_text_to_html("I ran\n> make\nand it failed", TextFormat::Fixed),
            false,
        ),
        (
            format!("a<p>{WROTE}<blockquote type=cite>b</blockquote>"),
            true,
        ),
        ("a<p>-----Original Message-----<p>b".into(), true),
    ] {
        let new = clean_with(&raw, &context().with_mail_kind(MailKind::New));
        assert_eq!(
            (new.has_quote(), clean(&raw).has_quote()),
            (is_quote, true),
            "{raw}"
        );
    }
}

#[test]
fn no_marked_element_has_a_style_that_could_keep_it_in_view() {
    let html =
        clean("a<blockquote type=cite style='display:block &#33;important'>b<p>c</blockquote>");
    assert_eq!(
        content(&html).split_once("important\">").unwrap().1,
        r#"<span data-fumehood-quote="">b</span><p data-fumehood-quote="">c</p></blockquote>"#
    );
    assert!(
        html.folded("<b>")
            .to_string()
            .contains("<summary>&lt;b&gt;<")
    );
}

#[test]
fn text_in_pieces_is_written_alike_by_every_engine() {
    let text = " <!-- -->a &lt b<!-- --> c";
    let reply = format!("New<hr id=stopSpelling>{text}");
    let html = clean(&reply);
    assert!(
        content(&html).ends_with(r#"> <span data-fumehood-quote="">a &lt; b c</span>"#),
        "{html}"
    );
    assert_sound(&reply);
    assert_sound(&("<div>".repeat(490) + text));
}

#[test]
fn the_snippet_is_the_preheader_and_then_the_visible_words() {
    for (raw, snippet) in [
        (
            "<title>T</title><style>p{top:0}</style><div style=display:none>Sale!&zwnj;&nbsp;&#847; &shy;&#8199;&#65279;&#10240;</div><p>Dear <b>A</b>nn,<p>hello",
            "Sale! Dear Ann, hello",
        ),
        (
            "<span style='opacity:0'>Sale</span>Hello<div style='display:none'>for phones</div><p hidden>no</p>",
            "Sale Hello",
        ),
        ("<table><td>a<td>b</table>c<br>d &lt;e&gt;", "a b c d <e>"),
        (
            "می\u{200c}خواهم 👩\u{200d}🔬",
            "می\u{200c}خواهم 👩\u{200d}🔬",
        ),
        ("<xml><o:PixelsPerInch>96</o:PixelsPerInch></xml>", ""),
    ] {
        assert_eq!(clean(raw).snippet(), snippet);
    }
}

#[test]
fn the_snippet_ends_at_a_word_within_200_characters() {
    assert_eq!(
        clean(&"naïve ".repeat(99)).snippet(),
        "naïve ".repeat(33).trim_end()
    );
    assert_eq!(clean(&"語".repeat(999)).snippet(), "語".repeat(200));
}
