//! Recognises the lines that mail programs write around an earlier mail, in the common languages.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phrase {
    None,
    /// `On Monday, 2 March 2026, the desk wrote:`
    Attribution,
    /// `Subject: Keys`
    Field(Field),
    /// `> Keys`, and whether it is `> From: …`
    Prefixed {
        is_from: bool,
    },
    /// `-----Original Message-----`
    Original,
    /// `Begin forwarded message:`
    Forward,
    /// Any other words between dashes.
    Banner,
    /// Dashes or underscores alone.
    Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    From,
    /// Unlike `Date`, hardly anything but a mail program writes this.
    Sent,
    Date,
    To,
    Subject,
    Other,
}

const LABEL_MAX_BYTES: usize = 32;

/// English, German, French, Spanish, Portuguese, Italian, Dutch, Polish, Czech, the Scandinavian
/// languages, Finnish, Turkish, Russian, Ukrainian, Chinese, Japanese, Korean, Arabic and Hebrew.
const LABELS: [(Field, &str); 6] = [
    (
        Field::From,
        "from|von|de|da|van|od|från|fra|lähettäjä|kimden|от|от кого|від|发件人|寄件者|差出人|送信元|보낸 사람|\
         보낸사람|من|מאת",
    ),
    (
        Field::Sent,
        "sent|gesendet|envoyé|enviado|enviado el|enviada|enviada em|enviados|inviato|verzonden|wysłano|\
         wysłane|odesláno|skickat|sendt|lähetetty|gönderildi|gönderilen|отправлено|надіслано|发送时间|\
         寄件日期|送信日時|보낸 날짜|보낸날짜|تم الإرسال|נשלח",
    ),
    (
        Field::Date,
        "date|datum|fecha|data|dato|päivämäärä|tarih|дата|日期|时间|日付|日時|날짜|التاريخ|תאריך",
    ),
    (
        Field::To,
        "to|an|à|a|pour|para|aan|do|komu|till|til|vastaanottaja|kime|кому|收件人|收件者|宛先|받는 사람|\
         받는사람|إلى|אל",
    ),
    (
        Field::Subject,
        "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|temat|předmět|ämne|emne|aihe|konu|\
         тема|主题|主旨|件名|제목|الموضوع|נושא",
    ),
    (
        Field::Other,
        "cc|bcc|reply-to|importance|attachments|kopie|kopia|dw|копия|抄送|副本|참조",
    ),
];

const ORIGINAL: &str = "original message|reply message|ursprüngliche nachricht|original-nachricht|\
    originalnachricht|message d'origine|message d’origine|message original|mail original|mensaje original|\
    mensagem original|messaggio originale|oorspronkelijk bericht|origineel bericht|oryginalna wiadomość|\
    wiadomość oryginalna|původní zpráva|původní e-mail|ursprungligt meddelande|oprindelig meddelelse|\
    opprinnelig melding|alkuperäinen viesti|orijinal mesaj|özgün i̇leti|исходное сообщение|原始邮件|邮件原件|\
    原始郵件|元のメッセージ|원본 메시지|원본 메일|الرسالة الأصلية|הודעה מקורית";

const FORWARDED: &str = "forwarded|weitergeleitete|transféré|réexpédié|reenviado|reenviada|encaminhada|\
    inoltrato|doorgestuurd|przekazan|přeposlan|vidarebefordrat|videresendt|välitetty|iletilen|i̇letilen|\
    пересылаемо|пересланно|переадресованно|переслане|转发|轉寄|転送|전달된|معاد توجيه|שהועברה";
/// How Apple Mail starts the line that has one of those.
const BEGIN: &str = "begin|anfang|début|inicio|início|inizio|początek|začátek|vidarebefordrat|start|\
    начало|下面是|以下是|開始|転送された|전달된";

const WROTE: &str = "wrote|writes|quoting|schrieb|geschrieben|zitat von|écrit|escribió|escreveu|scritto|\
    schreef|geschreven|napisał|pisze|napsal|skrev|menulis|kirjoitti|yazdı|написал|пишет|пише|写道|寫道|\
    書きました|のメール|작성|كتب|כתב|מאת";
/// The words that come before the date.
#[rustfmt::skip]
const OPENERS: [&str; 18] = [
    "On", "At", "Pada", "Am", "Le", "El", "Em", "No", "Il", "Op", "Den", "W", "Dnia", "Dne", "在", "于", "في", "בתאריך",
];
const WORDS_BEFORE_DATE_MAX: usize = 5;
/// A name and a verb.
const WORDS_AFTER_DATE_MAX: usize = 6;

/// With these a sender says that the answers are written into the earlier mail.
const ANSWERS_BELOW: &str = "inline|in-line|in line below|see below|comments below|answers below|\
    responses below|replies below|below in|in red|in blue|in green|siehe unten|unten im text|in rot|\
    ci-dessous|en rouge|en rojo|em vermelho|in rosso|in het rood|ниже по тексту|красным|\
    entre líneas|respondo abajo|respostas abaixo|risposte sotto|zie hieronder|poniżej|na czerwono|\
    见下|見下|红色|紅色|インライン|赤字|아래에 답|빨간";

fn has_any(text: &str, list: &str) -> bool {
    list.split('|').any(|phrase| text.contains(phrase))
}

pub(super) fn points_below(text: &str) -> bool {
    let text = text.to_lowercase().replace("&nbsp;", " ");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // Chinese, Japanese and Korean words need no space around them.
    let is_letter = |own: char| own.is_alphabetic() && own < '\u{3000}';
    ANSWERS_BELOW.split('|').any(|phrase| {
        text.match_indices(phrase).any(|(at, _)| {
            !text[..at].ends_with(is_letter) && !text[at + phrase.len()..].starts_with(is_letter)
        })
    })
}

/// Whether `line` may be more than a field, which takes longer to tell.
pub(super) fn needs_reading(line: &str) -> bool {
    line.ends_with([':', '：']) || line.starts_with(['-', '_', '—'])
}

/// `line` is escaped, trimmed and has single spaces. Unless it `is_whole`, only its start is given.
pub(super) fn of(line: &str, is_whole: bool) -> Phrase {
    if let Some(rest) = line.strip_prefix("&gt;") {
        let is_from = field(rest) == Some(Field::From);
        return Phrase::Prefixed { is_from };
    } else if let Some(field) = field(line) {
        return Phrase::Field(field);
    } else if !is_whole || !needs_reading(line) {
        return Phrase::None;
    }
    let words = line.trim_matches(['-', '_', '—', ' ']);
    let lower = words.to_lowercase();
    let is_banner = line.starts_with("--") || line.starts_with("——");
    let announces = || {
        let is_short = lower.split(' ').count() <= 5;
        is_short && BEGIN.split('|').any(|start| lower.starts_with(start))
    };
    if words.is_empty() {
        // Two dashes start a signature.
        if line.len() > 4 {
            Phrase::Rule
        } else {
            Phrase::None
        }
    } else if (is_banner || announces()) && has_any(&lower, FORWARDED) {
        Phrase::Forward
    } else if is_banner && ORIGINAL.split('|').any(|known| known == lower) {
        Phrase::Original
    } else if (is_banner || line == words) && is_attribution(words, &lower) {
        Phrase::Attribution
    } else if is_banner && line.ends_with(['-', '—']) {
        Phrase::Banner
    } else {
        Phrase::None
    }
}

fn field(line: &str) -> Option<Field> {
    static FIELDS: LazyLock<HashMap<&str, Field>> = LazyLock::new(|| {
        let each =
            |(field, labels): (_, &'static str)| labels.split('|').map(move |it| (it, field));
        LABELS.into_iter().flat_map(each).collect()
    });
    let mut start = line
        .char_indices()
        .take_while(|(at, _)| *at < LABEL_MAX_BYTES);
    let (colon, _) = start.find(|(_, own)| matches!(own, ':' | '：'))?;
    // In plain text, stars stand for bold.
    let label = line[..colon].trim_matches([' ', '*']).to_lowercase();
    FIELDS.get(&*label).copied()
}

/// A sender may write `This is what the desk wrote:` too, or put words before a program's line. So it
/// takes a date or an address, near the start.
fn is_attribution(line: &str, lower: &str) -> bool {
    let is_detail = |word: &str| word.contains(|own: char| own.is_ascii_digit() || own == '@');
    let lead: Vec<_> = line
        .split(' ')
        .take_while(|word| !is_detail(word))
        .collect();
    let has_opener = lead.first().is_some_and(|word| OPENERS.contains(word));
    let is_name = |word: &&str| {
        let is_initial = word.len() == "J.".len();
        (is_initial || word.starts_with('"') || !word.ends_with(['.', ',']))
            && !OPENERS.contains(word)
    };
    let is_date = |word: &&str| has_time(word) || has_year(word);
    let is_short =
        || line.rsplit(' ').take_while(|word| !is_date(word)).count() <= WORDS_AFTER_DATE_MAX;
    let (has_address, has_time) = (line.contains('@'), has_time(line));
    lead.len() <= WORDS_BEFORE_DATE_MAX
        && (has_opener || lead.len() <= 1 || lead.iter().all(is_name))
        && is_one_sentence(line)
        && if has_any(lower, WROTE) {
            has_address || ((has_time || (has_opener && has_year(line))) && is_short())
        } else {
            has_address && has_time && line.trim_end_matches([':', '：', ' ']).ends_with("&gt;")
        }
}

pub(super) fn is_one_sentence(line: &str) -> bool {
    let mut later = line.split(". ").skip(1);
    !line.contains(['!', '?', '。', '！', '？'])
        && !later.any(|rest| OPENERS.contains(&rest.split(' ').next().unwrap_or(rest)))
}

/// Whether `first` and `second` are one attribution that has been wrapped.
pub(super) fn is_wrapped_attribution(first: &str, second: &str) -> bool {
    has_year(first)
        && (has_time(first) || of(second, true) != Phrase::Attribution)
        && !first.ends_with(['.', ':'])
        && !second
            .split(' ')
            .any(|word| has_year(word) && !word.contains('@'))
        && of(&[first, second].join(" "), true) == Phrase::Attribution
}

/// Such as `9:14` or `02.03.26`.
fn has_time(line: &str) -> bool {
    line.as_bytes()
        .windows(4)
        .enumerate()
        .any(|(at, window)| match *window {
            [b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9'] => true,
            [b'0'..=b'9', sign @ (b'.' | b'/' | b'-'), b'0'..=b'9', next] => {
                next == sign
                    || (next.is_ascii_digit() && line.as_bytes().get(at + 4) == Some(&sign))
            }
            _ => false,
        })
}

fn has_year(line: &str) -> bool {
    let mut numbers = line.split(|own: char| !own.is_ascii_digit());
    numbers
        .any(|digits| digits.len() == 4 && (digits.starts_with("19") || digits.starts_with("20")))
}
