//! Modules that an example imports, and the names that it takes from them.

use std::sync::Arc;

use truthmark_facts::Visibility;

use super::Strength::{Explicit, Fair};
use super::member::{Search, conclude};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::Name;
use crate::code::{Look, SourceFile};

impl Resolver<'_> {
    /// The file of a Python module, or `Err` with whether it is a folder.
    fn module_file(&self, module: &str) -> Result<Arc<SourceFile>, bool> {
        let path = module.replace('.', "/");
        let tails = [format!("{path}.py"), format!("{path}/__init__.py"), format!("{path}.pyi")];
        let found = tails.iter().flat_map(|tail| self.surface.ending_with(tail));
        let files = found.filter_map(|path| self.surface.file(path));
        files
            .min_by_key(|file| file.path.len())
            .ok_or_else(|| !self.surface.ending_with(&path).is_empty())
    }

    pub(super) fn module(&self, module: &str) -> Resolution {
        let anchor = Anchor(Explicit, "the example imports it from our package");
        let parent = module.rsplit_once('.').filter(|_| self.surface.is_own_module(module));
        let Some((parent, last)) = parent else { return Resolution::foreign() };
        let path = |file: &SourceFile| format!("{}/{last}.py", file.path.folder());
        match (self.module_file(module), self.module_file(parent)) {
            (Ok(file), _) => Resolution {
                path: Some(file.path.to_string()),
                ..Resolution::new(Outcome::Found, anchor)
            },
            (Err(false), Ok(file)) if !file.facts().open && file.live_word(last).is_none() => {
                Resolution { path: Some(path(&file)), ..Resolution::new(Outcome::Missing, anchor) }
            }
            (Err(false), Err(false))
                if self.module_file(&module[..module.find('.').unwrap_or(0)]).is_ok() =>
            {
                Resolution {
                    path: Some(module.replace('.', "/")),
                    ..Resolution::new(Outcome::Missing, anchor)
                }
            }
            _ => Resolution::unknown("the module may be built or compiled"),
        }
    }

    pub(super) fn in_module(
        &self,
        name: &Name,
        module: &str,
        anchor: Anchor,
    ) -> Option<Resolution> {
        let Ok(file) = self.module_file(module) else { return self.exported(name, module) };
        let declared = file
            .declared(&name.text)
            .find(|it| it.is(|it| it.owner.is_empty() && it.name == name.text));
        let is_submodule =
            || !matches!(self.module_file(&format!("{module}.{}", name.text)), Err(false));
        let search = match declared.or_else(|| Some(file.live_word(&name.text)?.1)) {
            Some(place) => Search::Found(place),
            None if file.facts().open || is_submodule() => Search::Open,
            None => Search::Absent,
        };
        Some(conclude(search, anchor, &file.at(Default::default())).of(module))
    }

    /// Outside Python we follow no module path, and ask only whether anything of the name is public.
    fn exported(&self, name: &Name, module: &str) -> Option<Resolution> {
        let files = self.surface.our_holders(&name.text, Look::Plain);
        let [file] = &files[..] else { return None };
        let declared: Vec<_> = file
            .declared(&name.text)
            .filter(|it| it.is(|it| it.name == name.text && it.owner.is_empty()))
            .collect();
        let public = declared.iter().find(|it| it.is(|it| it.visibility == Visibility::Public));
        let search = public
            .map_or(if file.facts().open { Search::Open } else { Search::Absent }, |it| {
                Search::Found(it.clone())
            });
        let anchor = Anchor(Fair, "the example imports it from our package");
        Some(conclude(search, anchor, declared.first()?).of(module))
            .filter(|_| name.qualifier.is_empty())
    }
}
