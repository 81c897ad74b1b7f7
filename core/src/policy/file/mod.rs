//! A policy written in TOML or JSON.
//!
//! The text becomes a tree of [`node`]s, and each of its [`keys`] becomes calls of the
//! [`PolicyBuilder`](super::PolicyBuilder) method of that name. So a file can do nothing that the
//! builder cannot, and none of this is trusted code.

mod error;
mod keys;
mod node;
mod steps;
#[cfg(test)]
mod tests;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer};

pub use error::PolicyFileError;
use node::{Node, NodeReader};

use super::Policy;

impl Policy {
    /// Reads a policy from TOML. `preset` names the policy to start from, and every other key is a
    /// method of [`PolicyBuilder`](crate::PolicyBuilder). Hooks are added to the result, with
    /// [`into_builder`](Self::into_builder).
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let chat = Policy::from_toml(r#"
    ///     preset = "empty"
    ///     allow_tags = ["a", "b"]
    ///     link_rel = "nofollow ugc"
    /// "#)?;
    /// let html = Sanitizer::new().with_policy(chat).clean("<h1><a href=/x>Hi")?;
    /// assert_eq!(html.as_str(), r#"<a href="/x" rel="nofollow ugc">Hi</a>"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not TOML, or has an unknown key, a wrong kind of value or an unsafe setting.
    pub fn from_toml(text: &str) -> Result<Self, PolicyFileError> {
        read(text, |text, reader| {
            let node = toml::Deserializer::parse(text).and_then(|toml| reader.deserialize(toml));
            node.map_err(|error| {
                let start = error.span().map_or(text.len(), |span| span.start);
                let line = text
                    .bytes()
                    .take(start)
                    .filter(|&byte| byte == b'\n')
                    .count()
                    + 1;
                PolicyFileError::syntax(line, "TOML", error.message())
            })
        })
    }

    /// The same from a JSON object.
    ///
    /// # Errors
    ///
    /// If the text is not JSON, or has an unknown key, a wrong kind of value or an unsafe setting.
    pub fn from_json(text: &str) -> Result<Self, PolicyFileError> {
        read(text, |text, reader| {
            let mut json = serde_json::Deserializer::from_str(text);
            let node = reader.deserialize(&mut json);
            node.and_then(|node| json.end().map(|()| node))
                .map_err(|error| {
                    let position = format!(" at line {} column {}", error.line(), error.column());
                    let message = error.to_string();
                    PolicyFileError::syntax(
                        error.line(),
                        "JSON",
                        message.trim_end_matches(&position),
                    )
                })
        })
    }
}

fn read(
    text: &str,
    parse: impl Fn(&str, NodeReader<'_>) -> Result<Node, PolicyFileError>,
) -> Result<Policy, PolicyFileError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let root = parse(text, NodeReader::new(&0.into(), None))?;
    keys::policy(&root).map_err(|mistake| {
        // serde gives a position only with an error, so read the text again and fail at that node.
        let failed = parse(text, NodeReader::new(&0.into(), Some(mistake.node))).err();
        PolicyFileError::new(failed.map_or(1, |error| error.line()), mistake)
    })
}

/// The keys of [`Policy::from_toml`], as one section of a service's own configuration. An error names
/// the key, but not its line.
impl<'de> Deserialize<'de> for Policy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let root = NodeReader::new(&0.into(), None).deserialize(deserializer)?;
        keys::policy(&root).map_err(de::Error::custom)
    }
}
