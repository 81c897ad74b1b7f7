//! Content in elements that show nothing without a script: AMP's media, players that load on a click,
//! and formulas that are kept as their source.

use super::{OwnText, Region, Repairer};
use crate::article::draft::Ending;
use crate::article::inline_style::InlineStyle;
use crate::article::store::narrow;
use crate::article::tag::Tag;
use crate::article::words::starts_with;
use crate::budget::Stop;
use crate::html::{StartTag, decoding_work, escape_text, tag};
use crate::policy::PolicyOption;

/// A video site's elements, the addresses of its player, and that of its page for a video.
struct VideoSite {
    elements: &'static [&'static str],
    players: &'static [&'static str],
    page: &'static str,
}

const VIDEO_SITES: [VideoSite; 2] = [
    VideoSite {
        elements: &["amp-youtube", "lite-youtube", "lite-youtube-embed"],
        players: &[
            "https://www.youtube-nocookie.com/embed/",
            "https://www.youtube.com/embed/",
        ],
        page: "https://www.youtube.com/watch?v=",
    },
    VideoSite {
        elements: &["amp-vimeo", "lite-vimeo"],
        players: &["https://player.vimeo.com/video/"],
        page: "https://vimeo.com/",
    },
];

impl<'p> Repairer<'p> {
    /// Writes what stands for an element that HTML does not have, if it is a known one.
    pub(super) fn custom_element(
        &mut self,
        custom: &Tag<'p, '_>,
        style: &InlineStyle,
    ) -> Result<Option<Ending>, Stop> {
        if !self.has(PolicyOption::RestoreScriptedContent) {
            return Ok(None);
        }
        let name = match custom.name_text() {
            "amp-anim" | "amp-img" => tag::img,
            "amp-audio" => tag::audio,
            "amp-iframe" | "amp-video-iframe" => tag::iframe,
            "amp-video" => tag::video,
            other => {
                let site = VIDEO_SITES
                    .iter()
                    .find(|site| site.elements.contains(&other));
                return site.map(|site| self.site_video(custom, site)).transpose();
            }
        };
        let known = Tag {
            start: StartTag::new(name, custom.attributes),
            element: self.rule(name),
        };
        let is_stand_in = custom
            .get("fallback")
            .or_else(|| custom.get("placeholder"))
            .is_some();
        // These are often written self-closed, which leaves them open: their content has to stay.
        let region = self.scope.region;
        let ending = match name {
            tag::img if is_stand_in => Ending::Nothing,
            tag::img => self.image(&known, style)?,
            tag::iframe => self.embed(&known, style)?,
            _ if known.element.is_allowed() => return self.player(&known).map(Some),
            _ => Ending::Nothing,
        };
        self.end(ending);
        self.scope.region = region;
        Ok(Some(Ending::Nothing))
    }

    fn site_video(&mut self, custom: &Tag<'p, '_>, site: &VideoSite) -> Result<Ending, Stop> {
        let is_id = |id: &str| {
            !id.is_empty()
                && id
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let id = custom.get("videoid").or_else(|| custom.get("data-videoid"));
        let Some(id) = id.filter(|id| is_id(id) && !self.scope.is_invisible) else {
            return Ok(Ending::Nothing);
        };
        let frame = Tag {
            start: StartTag::new(tag::iframe, custom.attributes),
            element: self.rule(tag::iframe),
        };
        let mut url = [site.page, &id].concat();
        for player in site.players.iter().map(|player| [player, &*id].concat()) {
            if self.keeps_frame(&frame, &player)? {
                url = player;
                break;
            }
        }
        self.frame_or_link(&frame, &InlineStyle::NONE, &url)?;
        Ok(Ending::Nothing)
    }

    /// A script goes, unless it holds a formula that was never typeset. That shows as code.
    pub(super) fn script(&mut self, script: &Tag<'p, '_>) -> Ending {
        let kind = script.get("type").unwrap_or_default();
        let is_formula = ["math/tex", "math/latex", "math/asciimath"]
            .iter()
            .any(|known| starts_with(kind.trim_ascii(), known));
        let is_typeset = self.has_formula
            && script
                .get("id")
                .is_some_and(|id| id.starts_with("MathJax-Element"));
        let is_shown = self.scope.region == Region::Html
            && !self.scope.is_invisible
            && !self.draft.open.is_in_table_frame();
        self.page.has_script |= !is_formula && !kind.contains("json");
        if !(is_formula
            && is_shown
            && !is_typeset
            && self.has(PolicyOption::RestoreScriptedContent))
        {
            self.scope.region = Region::Nowhere;
            return Ending::Nothing;
        }
        (self.scope.region, self.scope.own_text) = (Region::Tex, OwnText::Shown);
        let code = self.rule(tag::code);
        if !code.is_allowed() {
            return Ending::Nothing;
        }
        Ending::Tag(narrow(self.draft.open_bare(code)))
    }

    pub(super) fn show_tex(&mut self, source: &str) {
        self.meter.note_work(decoding_work(source.as_bytes()));
        // kramdown guards a formula that has `<` or `&` in this way.
        let source = source.trim_ascii();
        let guarded = source
            .strip_prefix("% <![CDATA[")
            .and_then(|rest| rest.strip_suffix("%]]>"));
        escape_text(guarded.unwrap_or(source).trim_ascii(), |escaped| {
            self.show(escaped);
        });
    }
}
