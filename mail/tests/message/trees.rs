//! Over generated MIME trees: no part vanishes, and none affects another.

use data_encoding::BASE64_MIME;
use fumehood_fixtures::proptest_config;
use fumehood_mail::Message;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{clean, markup};

/// What a part may end with, to swallow, restyle or complete the next.
const TAILS: [&str; 12] = [
    "",
    "<!--",
    "<img src='https://a.example/?",
    "'>",
    "<style>*{display:none}",
    "<plaintext>",
    "<table><td><a href=https://a.example/>",
    "<div hidden>",
    "<hr id=stopSpelling>",
    "\n> ",
    " --b\n--bx\n--",
    "\nContent-Type: multipart/mixed; boundary=b\n\n",
];
const TYPES: [&str; 7] = [
    "text/plain",
    "text/html",
    "text/html",
    "text/x-diff",
    "text/calendar",
    "image/png",
    "application/zip",
];

#[derive(Clone, Debug)]
enum Tree {
    Leaf(Leaf),
    Enclosed(Box<Tree>),
    /// Its subtype, and whether it has its last delimiter.
    Multipart(&'static str, bool, Vec<Tree>),
}

#[derive(Clone, Debug)]
struct Leaf {
    media_type: &'static str,
    field: &'static str,
    is_base64: bool,
    tail: &'static str,
    /// What its content starts with. No other part has it.
    word: String,
}

fn trees() -> impl Strategy<Value = Tree> {
    let fields = [
        "",
        "",
        "Content-ID: <a>\n",
        "Content-Disposition: inline; filename=a\n",
        "Content-Disposition: attachment\n",
    ];
    let leaf = (
        select(&TYPES),
        select(fields.to_vec()),
        any::<bool>(),
        select(&TAILS),
    );
    let leaf = leaf.prop_map(|(media_type, field, is_base64, tail)| {
        let word = String::new();
        Tree::Leaf(Leaf {
            media_type,
            field,
            is_base64,
            tail,
            word,
        })
    });
    let kinds = ["mixed", "alternative", "related", "digest", "signed"];
    let tree = leaf.prop_recursive(4, 16, 4, move |inner| {
        let children = prop::collection::vec(inner.clone(), 1..5);
        prop_oneof![
            1 => inner.prop_map(|tree| Tree::Enclosed(tree.into())),
            5 => (select(kinds.to_vec()), any::<bool>(), children)
                .prop_map(|(kind, is_closed, children)| Tree::Multipart(kind, is_closed, children)),
        ]
    });
    tree.prop_map(|mut tree| {
        for (number, leaf) in tree.leaves().into_iter().enumerate() {
            leaf.word = format!("word{number:04}x");
        }
        tree
    })
}

impl Leaf {
    fn content(&self) -> String {
        format!("{} {}", self.word, self.tail)
    }

    /// The cleaned part that shows it.
    fn part<'m>(&self, message: &'m Message) -> Option<&'m str> {
        let embedded = BASE64_MIME.encode(self.word.as_bytes());
        let mut parts = message.parts().iter().map(AsRef::as_ref);
        parts.find(|part: &&str| part.contains(&self.word) || part.contains(embedded.trim()))
    }

    fn is_listed(&self, message: &Message) -> bool {
        let mut files = message.attachments().iter();
        files.any(|file| file.bytes().trim_ascii_end() == self.content().trim_end().as_bytes())
    }
}

impl Tree {
    fn leaves(&mut self) -> Vec<&mut Leaf> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Enclosed(tree) => tree.leaves(),
            Self::Multipart(.., children) => children.iter_mut().flat_map(Self::leaves).collect(),
        }
    }

    /// Each boundary is the start of those within it.
    fn write(&self, boundary: &str) -> String {
        match self {
            Self::Leaf(leaf) => {
                let (encoding, body) = if leaf.is_base64 {
                    ("base64", BASE64_MIME.encode(leaf.content().as_bytes()))
                } else {
                    ("8bit", leaf.content())
                };
                let Leaf {
                    media_type, field, ..
                } = leaf;
                format!(
                    "Content-Type: {media_type}\n{field}Content-Transfer-Encoding: {encoding}\n\n{body}"
                )
            }
            Self::Enclosed(tree) => {
                format!(
                    "Content-Type: message/rfc822\n\nTo: a\n{}",
                    tree.write(boundary)
                )
            }
            Self::Multipart(kind, is_closed, children) => {
                let mut text = format!("Content-Type: multipart/{kind}; boundary={boundary}\n");
                for child in children {
                    text.extend([
                        "\n--",
                        boundary,
                        "\n",
                        &child.write(&format!("{boundary}b")),
                    ]);
                }
                text.extend(is_closed.then(|| format!("\n--{boundary}--")));
                text
            }
        }
    }

    fn shows_text(&self, message: &Message) -> bool {
        match self {
            Self::Leaf(leaf) => {
                leaf.media_type.starts_with("text/") && leaf.part(message).is_some()
            }
            // It has a heading.
            Self::Enclosed(_) => markup(message).contains("To: a"),
            Self::Multipart(.., children) => children.iter().any(|own| own.shows_text(message)),
        }
    }

    /// `has_stand_in` says that an alternative to this tree is shown.
    fn assert_nothing_vanished(&self, message: &Message, has_stand_in: bool) {
        match self {
            Self::Leaf(leaf) => assert!(
                leaf.part(message).is_some()
                    || leaf.is_listed(message)
                    || (has_stand_in && leaf.media_type.starts_with("text/")),
                "{leaf:?}"
            ),
            Self::Enclosed(tree) => tree.assert_nothing_vanished(message, has_stand_in),
            Self::Multipart(kind, _, children) => {
                for (own, child) in children.iter().enumerate() {
                    let mut others = children.iter().enumerate().filter(|other| other.0 != own);
                    let is_replaced =
                        *kind == "alternative" && others.any(|(_, it)| it.shows_text(message));
                    child.assert_nothing_vanished(message, has_stand_in || is_replaced);
                }
            }
        }
    }
}

/// A box's scope and id prefix are a hash that covers the message's pictures.
fn without_scope(part: &str) -> String {
    let scope = part.split("data-fumehood-scope=\"").nth(1).unwrap();
    part.replace(&scope[..40], "").replace(&scope[..32], "")
}

proptest! {
    #![proptest_config(proptest_config(400))]

    #[test]
    fn no_part_vanishes(tree in trees()) {
        tree.assert_nothing_vanished(&clean(tree.write("bb")), false);
    }

    #[test]
    fn each_part_is_shown_in_its_order_and_as_it_would_be_alone(mut tree in trees()) {
        let message = clean(tree.write("bb"));
        let mut places = Vec::new();
        for leaf in tree.leaves() {
            if let Some(part) = leaf.part(&message) {
                let alone = clean(Tree::Leaf(leaf.clone()).write(""));
                prop_assert_eq!(without_scope(part), without_scope(&markup(&alone)));
                places.push(message.parts().iter().position(|own| own.as_str() == part));
            }
        }
        prop_assert!(places.is_sorted_by(|a, b| a < b));
    }
}
