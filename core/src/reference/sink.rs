//! Takes the parser's instructions as ammonia's sink does, into a [`Tree`], and weighs each.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, ExpandedName, QualName, local_name, ns};

use super::tree::{Content, DOCUMENT, NodeId, Tree};
use super::weight::Weight;
use crate::policy::Rules;

/// The depth of the root element, which is not the body's doing.
const OUTER_DEPTH: usize = 1;

pub(super) struct Sink<'p> {
    rules: &'p Rules,
    pub(super) tree: RefCell<Tree>,
    pub(super) weight: RefCell<Weight>,
    root_attributes: RefCell<HashSet<QualName>>,
}

/// Holds what the parser asks about an open element, so that asking borrows nothing.
pub(super) struct Held {
    id: NodeId,
    name: QualName,
    holds_html: bool,
}

type Handle = Rc<Held>;

fn nameless(id: NodeId) -> Handle {
    Rc::new(Held {
        id,
        name: QualName::new(None, ns!(), local_name!("")),
        holds_html: false,
    })
}

impl<'p> Sink<'p> {
    pub(super) fn new(rules: &'p Rules) -> Self {
        Self {
            rules,
            tree: Tree::new().into(),
            weight: RefCell::default(),
            root_attributes: RefCell::default(),
        }
    }

    fn insert(&self, child: NodeOrText<Handle>, parent: NodeId, next: Option<NodeId>) {
        let (mut tree, mut weight) = (self.tree.borrow_mut(), self.weight.borrow_mut());
        match child {
            NodeOrText::AppendNode(node) => {
                tree.insert(node.id, parent, next);
                if let Content::Element(..) = tree[node.id].content
                    && let Some(depth) = tree.depth(node.id)
                {
                    weight.add_depth(&node.name, depth - OUTER_DEPTH);
                }
            }
            NodeOrText::AppendText(text) => {
                if let Some(previous) = tree.child_before(parent, next)
                    && let Content::Text(previous) = &mut tree[previous].content
                {
                    return previous.push_tendril(&text);
                }
                weight.add_node();
                let node = tree.add(Content::Text(text));
                tree.insert(node, parent, next);
            }
        }
    }
}

impl TreeSink for Sink<'_> {
    type Handle = Handle;
    type Output = Self;
    type ElemName<'a>
        = ExpandedName<'a>
    where
        Self: 'a;

    fn finish(self) -> Self {
        self
    }

    fn parse_error(&self, _: Cow<'static, str>) {
        self.weight.borrow_mut().add_error();
    }

    fn get_document(&self) -> Handle {
        nameless(DOCUMENT)
    }

    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        target.name.expanded()
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        flags: ElementFlags,
    ) -> Handle {
        self.weight
            .borrow_mut()
            .add_element(&name, &attributes, self.rules);
        let id = self
            .tree
            .borrow_mut()
            .add(Content::Element(name.clone(), attributes));
        Rc::new(Held {
            id,
            name,
            holds_html: flags.mathml_annotation_xml_integration_point,
        })
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.weight.borrow_mut().add_node();
        nameless(self.tree.borrow_mut().add(Content::Nothing))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(child, parent.id, None);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.append_based_on_parent_node(sibling, sibling, child);
    }

    fn append_based_on_parent_node(
        &self,
        table: &Handle,
        fallback: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let parent = self.tree.borrow()[table.id].parent;
        self.insert(
            child,
            parent.unwrap_or(fallback.id),
            parent.and(Some(table.id)),
        );
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    /// A template's content counts as its children, so that its depth adds up.
    fn get_template_contents(&self, template: &Handle) -> Handle {
        Rc::clone(template)
    }

    fn same_node(&self, left: &Handle, right: &Handle) -> bool {
        Rc::ptr_eq(left, right)
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    /// In a fragment, the only target is the root element, which is never written.
    fn add_attrs_if_missing(&self, _: &Handle, attributes: Vec<Attribute>) {
        let mut names = self.root_attributes.borrow_mut();
        names.extend(attributes.into_iter().map(|attribute| attribute.name));
        self.weight.borrow_mut().add_root_attributes(names.len());
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.tree.borrow_mut().detach(target.id);
    }

    fn reparent_children(&self, node: &Handle, new_parent: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while let Some(child) = tree[node.id].first_child {
            tree.insert(child, new_parent.id, None);
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, target: &Handle) -> bool {
        target.holds_html
    }
}
