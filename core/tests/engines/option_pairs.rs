//! Options that build together work together: every pair is turned on, and off, on every preset.

use fumehood_core::PolicyOption::{self, *};
use fumehood_core::{Context, Engine, Policy};

use crate::properties::{clean, unhurried};

/// A body that needs the option, and whether the output shows its effect. What an option leaves out is
/// called `gone`.
fn probe(option: PolicyOption) -> (String, fn(&str) -> bool) {
    let is_gone: fn(&str) -> bool = |html| html.contains("kept") && !html.contains("gone");
    let (body, shows): (&str, fn(&str) -> bool) = match option {
        RemoveHiddenContent => ("kept<b style=display:none>gone</b>", is_gone),
        RevealHiddenBody => (
            "<div hidden style=opacity:0>kept</div><script></script>",
            |html| html.contains("<div>kept"),
        ),
        RemoveTrackingPixels => ("kept<img src=cid:c height=1 alt=gone>", is_gone),
        LoadLazyImages => ("<img data-src=cid:c>", |html| html.contains("/parts/1")),
        LinkEmbeds => ("<iframe src=https://a.example/v></iframe>", |html| {
            html.contains("href=\"https://a.example/v\"")
        }),
        RestoreScriptedContent => ("<amp-img class=a alt=kept>", |html| html.contains("<img ")),
        TranslateStyles => ("<p style=font-weight:700>kept", |html| {
            html.contains("<b>kept")
        }),
        UsePageContext => ("<base href=https://a.example/><a href=b>", |html| {
            html.contains("https://a.example/b")
        }),
        KeepWordsApart => ("a<dialog open>z</dialog>", |html| !html.contains("az")),
        RemoveClutter => ("a<br><br><br>b", |html| html.contains("a<br><br>b")),
        FormatPlainText => ("a\nb", |html| html.contains("a<br>b")),
        LinkBareUrls => ("www.a.example", |html| {
            html.contains("href=\"https://www.a.example")
        }),
        FlattenDeepNesting => {
            return ("<q>".repeat(600) + "a", |html| {
                html.matches("<q>").count() <= 512
            });
        }
        NormalizeUrls => ("<a href=HTTPS://A.example>", |html| {
            html.contains("https://a.example/")
        }),
        RemoveTrackingParameters => ("<a href=https://a.example/kept?utm_source=gone>", is_gone),
        PrefixIdReferences => ("<a href=#a>", |html| html.contains("\"#p-a\"")),
        InlineImages => ("<img src=data:image/png,a>", |html| {
            html.contains("data:image/png")
        }),
        CodeLanguages => ("<code class=language-c>", |html| {
            html.contains("\"language-c\"") || html.contains(" language-c\"")
        }),
        TextAlign => ("<p style=text-align:right>a", |html| {
            html.contains("text-align:right")
        }),
        StyledBox => (
            "<body class=b bgcolor=tan><p class=a style=top:0 x=y>a</p><style>.a[x=y]{left:0}</style>",
            |html| {
                [
                    r#".p-a[data-fumehood-matches~="0"]{left:0}"#,
                    "background-color:tan",
                    r#"<fumehood-body class="p-b""#,
                    r#"<p class="p-a" style="top:0" data-fumehood-matches="0">a"#,
                ]
                .iter()
                .all(|part| html.contains(part))
            },
        ),
        BlockRemoteContent => ("kept<img src=https://a.example/gone.jpg>", is_gone),
        MapAttachments => ("<img src=cid:c>", |html| html.contains("/parts/1")),
        DropRelativeUrls => ("<a href=gone>kept", is_gone),
        MarkQuotes => (
            "new<div class=gmail_quote>a</div><div id=divRplyFwdMsg>b</div>c",
            |html| html.matches("data-fumehood-quote").count() == 3,
        ),
        RepairMail => ("<xml><o:a>gone</o:a></xml><form>kept</form>", |html| {
            html.contains("<div>kept") && !html.contains("gone")
        }),
        LinkBareDomains => ("a.org/b", |html| html.contains("href=\"https://a.org/b")),
        LinkMailAddresses => ("a@b.org", |html| html.contains("href=\"mailto:a@b.org")),
        EscapeTags => ("Vec<String>", |html| html.contains("Vec&lt;String&gt;")),
        InlineSvg => (
            "<svg width=9 height=9><use href=#a /><path id=a /></svg>",
            |html| html.contains("<use href=\"#p-a\">"),
        ),
        other => panic!("{other:?} has no probe"),
    };
    (body.to_owned(), shows)
}

/// Whether the probe of `option` depends on another that `policy` has turned off.
fn lacks_support(option: PolicyOption, policy: &Policy, off: &[PolicyOption]) -> bool {
    match option {
        RevealHiddenBody => {
            !policy.has_option(RemoveHiddenContent) || policy.has_option(EscapeTags)
        }
        LoadLazyImages => off.contains(&MapAttachments),
        // Their probes have tags that are not allowed, which then show as text.
        LinkEmbeds | RestoreScriptedContent | UsePageContext | RepairMail => {
            policy.has_option(EscapeTags)
        }
        _ => false,
    }
}

fn assert_every_option_works(policy: &Policy, off: &[PolicyOption], label: &str) {
    let context = Context::new().with_id_prefix("p-").unwrap();
    let context = context.with_attachment("c", "/parts/1").unwrap();
    let is_on =
        |&&option: &&PolicyOption| policy.has_option(option) && !lacks_support(option, policy, off);
    for &option in PolicyOption::ALL.iter().filter(is_on) {
        let (body, shows) = probe(option);
        let [auto, tree] = [Engine::Auto, Engine::Tree]
            .map(|engine| clean(&body, &unhurried(policy).with_engine(engine), &context).0);
        assert!(
            shows(&auto) && auto == tree,
            "{option:?} under {label}: {auto}"
        );
    }
}

fn assert_every_pair_works(preset: &Policy) {
    for (index, &first) in PolicyOption::ALL.iter().enumerate() {
        for &second in &PolicyOption::ALL[index..] {
            let (off, on): (Vec<_>, Vec<_>) = [first, second]
                .into_iter()
                .partition(|&option| preset.has_option(option));
            let label = format!("+{on:?} -{off:?}");
            let builder = preset
                .clone()
                .into_builder()
                .enable(on)
                .disable(off.clone());
            assert_every_option_works(&builder.build().unwrap(), &off, &label);
        }
    }
    let all = preset
        .clone()
        .into_builder()
        .enable(PolicyOption::ALL.iter().copied());
    assert_every_option_works(&all.clone().build().unwrap(), &[], "all");
    assert_every_option_works(
        &all.disable([EscapeTags]).build().unwrap(),
        &[],
        "all that parse every tag",
    );
}

#[test]
fn every_pair_works_on_the_default_policy() {
    assert_every_pair_works(&Policy::default());
}

#[test]
fn every_pair_works_on_the_article_policy() {
    assert_every_pair_works(&Policy::article());
}

#[test]
fn every_pair_works_on_the_mail_policy() {
    assert_every_pair_works(&Policy::mail());
}

#[test]
fn no_probe_shows_without_its_option() {
    let policy = Policy::default()
        .into_builder()
        .enable([RemoveHiddenContent]);
    // The gate does what that one names, under every policy.
    for &option in PolicyOption::ALL
        .iter()
        .filter(|&&option| option != FlattenDeepNesting)
    {
        let others = if option == RevealHiddenBody {
            policy.clone()
        } else {
            Policy::default().into_builder()
        };
        let (body, shows) = probe(option);
        let html = unhurried(&others.build().unwrap()).clean(&body).unwrap();
        assert!(!shows(html.as_str()), "{option:?}: {html}");
    }
}
