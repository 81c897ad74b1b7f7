//! The tags and characters of sanitized markup.
//!
//! Sanitized markup has one spelling, so this needs no parser: every `<` opens a tag, the next `>`
//! closes it, every attribute has a quoted value, and there are only five character references.

use std::borrow::Cow;

use fumehood_gate::Shape;

use crate::html::search::{AsciiTextEnd, find};

#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Start(WrittenTag<'a>),
    End(&'a str),
    Character(char),
}

/// A start tag.
#[derive(Clone, Copy)]
pub(super) struct WrittenTag<'a> {
    pub(super) name: &'a str,
    attributes: &'a str,
}

impl<'a> WrittenTag<'a> {
    pub(super) fn get(self, name: &str) -> Option<Cow<'a, str>> {
        let mut parts = self.attributes.split('"');
        let (_, value) = std::iter::from_fn(|| parts.next().zip(parts.next()))
            .find(|(before, _)| before.trim_start().strip_suffix('=') == Some(name))?;
        if !value.contains('&') {
            return Some(value.into());
        }
        let characters = Pieces::new(value).filter_map(|piece| match piece {
            Piece::Character(character) => Some(character),
            Piece::Start(_) | Piece::End(_) => None,
        });
        Some(characters.collect())
    }

    pub(super) fn has_attributes(self) -> bool {
        !self.attributes.is_empty()
    }

    /// The digits that the attribute starts with, which is all that a browser reads of `3rd` or `16px`.
    pub(super) fn integer(self, name: &str) -> Option<i32> {
        let value = self.get(name)?;
        let value = value.trim_ascii_start();
        let digits = value.strip_prefix(['+', '-']).unwrap_or(value);
        let rest = digits.trim_start_matches(|next: char| next.is_ascii_digit());
        value[..value.len() - rest.len()].parse().ok()
    }

    /// Whether it is written with no end tag.
    pub(super) fn is_void(self) -> bool {
        Shape::is_void_name(self.name)
    }
}

/// The content of a `style` or an `svg` is no piece, and nor is a comment.
#[derive(Clone)]
pub(super) struct Pieces<'a> {
    rest: &'a str,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(html: &'a str) -> Self {
        Self { rest: html }
    }

    pub(super) fn unread_bytes(&self) -> usize {
        self.rest.len()
    }

    /// Goes on to the next tag.
    pub(super) fn skip_text(&mut self) {
        self.rest = self.rest.find('<').map_or("", |at| &self.rest[at..]);
    }

    /// Goes on to the last of the plain ASCII characters that come next.
    #[inline]
    pub(super) fn skip_ascii(&mut self) {
        self.rest = &self.rest[find::<AsciiTextEnd>(self.rest, 0).saturating_sub(1)..];
    }

    /// The pieces that are tags.
    pub(super) fn tags(mut self) -> impl Iterator<Item = Piece<'a>> {
        std::iter::from_fn(move || {
            self.skip_text();
            self.next()
        })
    }

    fn take_until(&mut self, end: char) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or_default();
        taken
    }

    /// Goes on to the end tag of the `svg` that has just opened.
    fn skip_figure(&mut self) {
        let mut depth = 1;
        let end = self.rest.match_indices('<').find(|&(at, _)| {
            let tag = &self.rest[at..];
            depth += i32::from(tag.starts_with("<svg")) - i32::from(tag.starts_with("</svg"));
            depth == 0
        });
        self.rest = end.map_or("", |(at, _)| &self.rest[at..]);
    }

    fn tag(&mut self) -> Piece<'a> {
        let tag = self.take_until('>');
        if let Some(name) = tag.strip_prefix('/') {
            return Piece::End(name);
        }
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        if name == "style" {
            self.skip_text();
        } else if name == "svg" {
            self.skip_figure();
        }
        Piece::Start(WrittenTag { name, attributes })
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    #[inline]
    fn next(&mut self) -> Option<Piece<'a>> {
        while self.rest.starts_with("<!") {
            self.take_until('>');
        }
        let mut characters = self.rest.chars();
        let first = characters.next()?;
        self.rest = characters.as_str();
        Some(match first {
            '<' => self.tag(),
            '&' => Piece::Character(match self.take_until(';') {
                "lt" => '<',
                "gt" => '>',
                "quot" => '"',
                "nbsp" => '\u{a0}',
                _ => '&',
            }),
            _ => Piece::Character(first),
        })
    }
}
