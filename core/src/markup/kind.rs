//! The classes into which HTML's tree construction sorts elements, as html5ever implements it.

/// Elements of one kind are parsed alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Any name that the parser has no rule for.
    Inline,
    /// Parsed as `Inline`. Feeds write them self-closed.
    Player,
    /// Reopened after a block that closed it.
    Formatting,
    Link,
    NoBreak,
    Paragraph,
    Block,
    /// A block that does not shield a list item from the next one.
    Division,
    /// A block that is not special.
    Dialog,
    List,
    ListItem,
    Definition,
    Heading,
    Preformatted,
    Form,
    Button,
    Object,
    RubyBase,
    RubyText,
    Table,
    Caption,
    ColumnGroup,
    Column,
    RowGroup,
    Row,
    Cell,
    Void,
    Break,
    Rule,
    /// Void, and reopens no formatting.
    Metadata,
    Script,
    Style,
    RawText,
    Noscript,
    /// Raw text with character references.
    Title,
    TextArea,
    /// On the stack of open elements, any element in that namespace.
    Svg,
    MathMl,
    /// Has no effect inside a fragment.
    Ignored,
    /// Has rules of its own that real articles hardly ever need.
    Rare,
}

#[allow(clippy::enum_glob_use, reason = "this file is about nothing else")]
use Kind::*;

/// Every name that is not plain [`Kind::Inline`], and the inline names that some stage asks for.
pub(crate) const KINDS: &[(Kind, &str)] = &[
    (
        Inline,
        "datalist foreignobject legend ruby span sub sup var",
    ),
    (Player, "audio video"),
    (
        Formatting,
        "b big code em font i s small strike strong tt u",
    ),
    (Link, "a"),
    (NoBreak, "nobr"),
    (Paragraph, "p"),
    (
        Block,
        "article aside blockquote center details dir dl fieldset figcaption figure",
    ),
    (Block, "footer header hgroup main menu nav section summary"),
    (Division, "address div"),
    (Dialog, "dialog search"),
    (List, "ol ul"),
    (ListItem, "li"),
    (Definition, "dd dt"),
    (Heading, "h1 h2 h3 h4 h5 h6"),
    (Preformatted, "listing pre"),
    (Form, "form"),
    (Button, "button"),
    (Object, "applet marquee object"),
    (RubyBase, "rb rtc"),
    (RubyText, "rp rt"),
    (Table, "table"),
    (Caption, "caption"),
    (ColumnGroup, "colgroup"),
    (Column, "col"),
    (RowGroup, "tbody tfoot thead"),
    (Row, "tr"),
    (Cell, "td th"),
    (Void, "area embed img input keygen wbr"),
    (Break, "br"),
    (Rule, "hr"),
    (
        Metadata,
        "base basefont bgsound link meta param source track",
    ),
    (Script, "script"),
    (Style, "style"),
    (RawText, "iframe noembed noframes"),
    (Noscript, "noscript"),
    (Title, "title"),
    (TextArea, "textarea"),
    (Svg, "svg"),
    (MathMl, "math"),
    (Ignored, "body frame frameset head html"),
    (
        Rare,
        "image isindex optgroup option plaintext select template xmp",
    ),
];

impl Kind {
    /// The standard's "special" category, for elements that can be open: a stray end tag stops here.
    pub(crate) fn is_special(self) -> bool {
        !matches!(
            self,
            Inline
                | Player
                | Formatting
                | Link
                | NoBreak
                | Dialog
                | RubyBase
                | RubyText
                | Svg
                | MathMl
        )
    }

    /// Whether a search for an element "in scope" ends here.
    pub(crate) fn ends_scope(self) -> bool {
        matches!(self, Object | Table | Caption | Cell)
    }

    /// Whether formatting that was opened outside is out of reach inside: a "marker".
    pub(crate) fn fences_formatting(self) -> bool {
        matches!(self, Object | Caption | Cell)
    }

    pub(crate) fn is_formatting(self) -> bool {
        matches!(self, Formatting | Link | NoBreak)
    }

    /// Whether "generate implied end tags" closes it.
    pub(crate) fn has_implied_end(self) -> bool {
        matches!(
            self,
            Paragraph | ListItem | Definition | RubyBase | RubyText
        )
    }

    /// The parts of a table that hold other parts, and no content.
    pub(crate) fn is_table_frame(self) -> bool {
        matches!(self, Table | ColumnGroup | RowGroup | Row)
    }

    pub(crate) fn is_table_part(self) -> bool {
        matches!(self, Caption | ColumnGroup | Column | RowGroup | Row | Cell)
    }

    pub(crate) fn is_foreign(self) -> bool {
        matches!(self, Svg | MathMl)
    }

    /// Whether it is written with no end tag.
    pub(crate) fn is_void(self) -> bool {
        matches!(self, Void | Break | Rule | Metadata | Column)
    }

    /// Whether its content is text up to its end tag, however much it looks like markup.
    pub(crate) fn holds_raw_text(self) -> bool {
        matches!(self, Script | Style | RawText | Noscript | Title | TextArea)
    }

    /// Whether a browser shows it on lines of its own, as it does a `div`.
    pub(crate) fn is_block(self) -> bool {
        matches!(
            self,
            Paragraph | Block | Division | Dialog | List | Heading | Preformatted | Form
        )
    }
}
