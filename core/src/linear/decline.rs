//! Why the linear pass hands a body to the reference. Each reason shows the shortest markup for it.

use crate::meter::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decline {
    /// `<a\x01>`, `<a=b>`, `<a =b>`: a name that no author meant.
    OddName,
    /// `<script><!--<script></script>`: the first end tag may not end the script.
    EscapedScript,
    /// `</script>\u{FEFF}`: html5ever drops the mark wherever it has paused.
    ByteOrderMark,
    /// `<pre>&#10`: html5ever drops the newline unless it has just reported an error.
    EncodedNewline,
    /// `<svg>\0`, `<table>\0`: replaced, or ends a column group.
    Nul,
    /// `<svg><![CDATA[x]]>`: text in one namespace and a comment in another.
    CharacterData,
    /// `<select>`, `<template>`: see [`Kind::Rare`](crate::markup::Kind::Rare).
    RareElement,
    /// `<table>x`: the parser moves it in front of the table.
    MisplacedInTable,
    /// `<b><p></b>`: the parser moves the block out of the formatting element.
    Misnested,
    /// `<p><b><b><b><b><p>x`: how many reopen depends on whether their attributes are equal.
    CrowdedFormatting,
    /// `<form><div></form>`: the form ends while its children stay open.
    MisnestedForm,
    /// `<svg><p>`, `<math><mi><b>`, `<div><svg></div>`: HTML meets SVG or MathML.
    MixedNamespaces,
    /// `<math xml:lang=en>`: ammonia checks the name without its prefix.
    PrefixedAttribute,
    /// `<img srcset="a +1w">`: ammonia reads descriptors more loosely than the standard does.
    OddSourceSet,
    /// `<video>` without `controls`: ammonia adds forced attributes in no fixed order.
    MissingForcedAttribute,
    /// `<span><span>…</q></q>…`: searching or reopening elements has stopped being linear.
    TooManySteps,
}

/// The two ways for the linear pass to end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Declined(Decline),
    Stopped(Stop),
}

impl From<Decline> for Halt {
    fn from(reason: Decline) -> Self {
        Self::Declined(reason)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
