//! How [`SanitizedHtml`] prints in template engines and serializes, each behind its cargo feature.
//!
//! Everything here only reads a `SanitizedHtml`. There is no `Deserialize`: what comes back from
//! storage or the network is untrusted text until it has been cleaned again.

use crate::SanitizedHtml;

/// `{{ body }}` prints the markup unescaped. Use it between tags, never inside an attribute.
#[cfg(feature = "askama")]
impl askama::filters::HtmlSafe for SanitizedHtml {}

/// `{{ body.folded("Quoted text") }}` prints the markup unescaped.
#[cfg(feature = "askama")]
impl askama::filters::HtmlSafe for crate::Folded<'_> {}

/// `(body.folded("Quoted text"))` prints the markup unescaped.
#[cfg(feature = "maud")]
impl maud::Render for crate::Folded<'_> {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(&self.to_string());
    }
}

/// `(body)` prints the markup unescaped. Use it between tags, never as an attribute's value.
#[cfg(feature = "maud")]
impl maud::Render for SanitizedHtml {
    fn render_to(&self, buffer: &mut String) {
        buffer.push_str(self.as_str());
    }
}

/// A safe string, which `{{ body }}` prints unescaped. Use it between tags, never inside an attribute.
#[cfg(feature = "minijinja")]
impl From<&SanitizedHtml> for minijinja::Value {
    fn from(html: &SanitizedHtml) -> Self {
        Self::from_safe_string(html.as_str().to_owned())
    }
}

/// A safe string, which `{{ body }}` prints unescaped. Use it between tags, never inside an attribute.
#[cfg(feature = "minijinja")]
impl From<SanitizedHtml> for minijinja::Value {
    fn from(html: SanitizedHtml) -> Self {
        Self::from(&html)
    }
}

/// A plain string. With the `minijinja` feature, minijinja's own serializer gets a safe string, so
/// that a field of a serialized struct prints unescaped too.
#[cfg(feature = "serde")]
impl serde::Serialize for SanitizedHtml {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[cfg(feature = "minijinja")]
        if minijinja::value::serializing_for_value() {
            return minijinja::Value::from(self).serialize(serializer);
        }
        serializer.serialize_str(self.as_str())
    }
}
