//! Declares the names that strings and attributes give.

use super::Walker;
use super::descriptions::describe;
use crate::setting::Named;
use crate::syntax::{Class, Node};
use crate::{Declaration, Kind, Span};

impl<'t> Walker<'t> {
    /// Declares the name as part of `extent`.
    pub(super) fn declare_named(
        &mut self,
        named: &Named<'t>,
        extent: Node<'t>,
    ) -> Option<&mut Declaration> {
        let span = named.node.span();
        let mut recent = self.facts.declarations.iter().rev().take(8);
        if recent.any(|it| it.span == span && it.kind == named.kind && it.name == named.name) {
            return None;
        }
        let shape = extent.fingerprint_without(Some(named.node).filter(|it| extent.contains(*it)));
        let declaration = self.declare_at(&named.name, named.kind, span);
        (declaration.extent, declaration.signature, declaration.shape) =
            (extent.span(), shape, shape);
        if extent != named.node && extent.class() != Class::Member {
            describe(declaration, extent, named.node);
        }
        Some(declaration)
    }

    pub(super) fn declare_all(
        &mut self,
        names: impl IntoIterator<Item = Named<'t>>,
        extent: Node<'t>,
    ) {
        for named in names {
            self.declare_named(&named, extent);
        }
    }

    /// Declares a name that has no node of its own.
    pub(super) fn declare_at(&mut self, name: &str, kind: Kind, span: Span) -> &mut Declaration {
        let declaration = Declaration::new(name, kind, self.scopes.place_of_call().owner, span);
        self.facts.declarations.push_mut(Declaration { test: self.test, ..declaration })
    }
}
