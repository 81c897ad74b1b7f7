//! Takes html5ever's instructions as ammonia's sink does, but only weighs them.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, ExpandedName, QualName, local_name, ns};

use super::weight::Weight;
use crate::budget::{Meter, Stop};
use crate::policy::{Rules, Settings};

/// The parser also holds the document, the root and the context element, and we hold the count.
const OTHER_HOLDERS: usize = 4;

pub(super) struct Scales<'p> {
    rules: &'p Rules,
    settings: &'p dyn Settings,
    pub(super) weight: RefCell<Weight>,
    /// Every node has a clone. With no tree, the nodes that are left are the open elements and the
    /// ones that wait to be reopened.
    holders: Rc<()>,
    root_attributes: RefCell<HashSet<QualName>>,
}

pub(super) struct HeldNode {
    name: QualName,
    holds_html: bool,
    /// Whether more text at its end, or in front of it, would join the text that is there.
    has_text_last: Cell<bool>,
    has_text_before: Cell<bool>,
    _holder: Rc<()>,
}

type Handle = Rc<HeldNode>;

impl<'p> Scales<'p> {
    pub(super) fn new(rules: &'p Rules, settings: &'p dyn Settings) -> Self {
        Self {
            rules,
            settings,
            weight: RefCell::default(),
            holders: Rc::new(()),
            root_attributes: RefCell::default(),
        }
    }

    pub(super) fn check(&self, meter: &Meter<'_>) -> Result<(), Stop> {
        if self.depth() > meter.budget.tree_depth {
            return Err(Stop::TreeDepth);
        }
        self.weight.borrow_mut().pay(meter)
    }

    fn depth(&self) -> usize {
        Rc::strong_count(&self.holders).saturating_sub(OTHER_HOLDERS)
    }

    fn node(&self, name: QualName, holds_html: bool) -> Handle {
        Rc::new(HeldNode {
            name,
            holds_html,
            has_text_last: false.into(),
            has_text_before: false.into(),
            _holder: Rc::clone(&self.holders),
        })
    }

    fn nameless(&self) -> Handle {
        self.node(QualName::new(None, ns!(), local_name!("")), false)
    }

    fn insert(&self, child: &NodeOrText<Handle>, follows_text: &Cell<bool>) {
        let is_text = matches!(child, NodeOrText::AppendText(_));
        if !follows_text.replace(is_text) && is_text {
            self.weight.borrow_mut().add_node();
        }
    }
}

impl TreeSink for Scales<'_> {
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
        self.nameless()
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
        (self.weight.borrow_mut()).add_element(
            &name.local,
            &attributes,
            self.depth(),
            self.rules,
            self.settings,
        );
        self.node(name, flags.mathml_annotation_xml_integration_point)
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.weight.borrow_mut().add_node();
        self.nameless()
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(&child, &parent.has_text_last);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        self.insert(&child, &sibling.has_text_before);
    }

    fn append_based_on_parent_node(&self, table: &Handle, _: &Handle, child: NodeOrText<Handle>) {
        self.append_before_sibling(table, child);
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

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

    fn remove_from_parent(&self, _: &Handle) {}

    fn reparent_children(&self, _: &Handle, _: &Handle) {}

    fn is_mathml_annotation_xml_integration_point(&self, target: &Handle) -> bool {
        target.holds_html
    }
}
