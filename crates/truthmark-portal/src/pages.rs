//! Every file of the site, from the templates and assets.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::{Value, context};
use rayon::prelude::*;
use truthmark_docs::Area;
use truthmark_repo::{RepoPath, Severity};

use crate::body::Body;
use crate::groups::{Group, GroupKind, Groups};
use crate::html::{self, value};
use crate::library::{Doc, Library};
use crate::map::{CodeMap, Tally};
use crate::navigation::{Navigation, Place};
use crate::related::{self, Ties};
use crate::{Portal, address, assets, ledger, output, search, titles};

/// A file that only a site has, by which one that was committed is known.
pub const MAP_SCRIPT: &str = "assets/truthmark-map.js";

pub struct Pages<'a> {
    portal: &'a Portal<'a>,
    library: &'a Library<'a>,
    bodies: &'a [Body],
    map: &'a CodeMap,
    areas: &'a [Area],
    groups: Groups<'a>,
    navigation: Navigation<'a>,
    /// What a list shows of each doc.
    cards: Vec<Value>,
    /// What every page shows.
    site: Value,
}

impl<'a> Pages<'a> {
    pub fn new(
        portal: &'a Portal<'a>,
        library: &'a Library<'a>,
        bodies: &'a [Body],
        map: &'a CodeMap,
    ) -> Self {
        let areas = portal.areas();
        let groups = Groups::of(library, areas);
        let navigation = Navigation::new(library, &groups);
        let cards = library.docs.iter().zip(bodies).map(|(doc, body)| card(doc, body)).collect();
        let count = |severity| library.docs.iter().map(|doc| doc.lines(severity)).sum::<usize>();
        let site = context! {
            name => library.name.as_str(),
            is_checked => portal.drift.is_some(),
            base => portal.drift.and_then(|checked| checked.base),
            errors => count(Severity::Error),
            reviews => count(Severity::Review),
        };
        Self { portal, library, bodies, map, areas, groups, navigation, cards, site }
    }

    pub fn files(&self) -> BTreeMap<RepoPath, Vec<u8>> {
        let ties = related::ties(self.library, self.areas, self.bodies);
        let groups = self.group_views();
        let docs = ties.par_iter().enumerate().map(|(doc, ties)| self.doc_page(doc, ties));
        let of_groups = groups.par_iter().enumerate().map(|(group, view)| {
            let place = Place { group: Some(group), doc: None };
            self.page(
                &self.groups.all[group].url,
                "group",
                place,
                context! { group => view.clone() },
            )
        });
        let mut texts: Vec<_> = docs.chain(of_groups).collect();
        texts.extend(self.top_pages(groups));
        texts.extend(assets::ALL.map(|(path, text)| (path, text.to_owned())));
        let mentions = self.bodies.iter().map(|body| &body.mentions);
        texts.push((MAP_SCRIPT, self.map.script(self.library, mentions, &self.groups)));
        let index = search::script(self.library, self.bodies, &self.groups, self.map);
        texts.push(("assets/truthmark-search.js", index));

        let images = self.bodies.par_iter().flat_map_iter(|body| &body.images);
        (texts.into_par_iter().map(|(path, text)| (path, output::stamped(path, &text))))
            .chain(images.map(|(path, bytes)| (path.as_str(), bytes.clone())))
            .map(|(path, bytes)| (RepoPath::known(path), bytes))
            .collect()
    }

    fn page<'u>(
        &self,
        url: &'u str,
        template: &str,
        place: Place,
        own: Value,
    ) -> (&'u str, String) {
        let values = context! {
            site => self.site.clone(),
            page => template,
            root => if url.contains('/') { address::UP } else { "" },
            navigation => value(self.navigation.at(&self.groups, place)),
            ..own
        };
        (url, html::render(template, values))
    }

    fn cards<'d>(&self, docs: impl IntoIterator<Item = &'d usize>) -> Value {
        docs.into_iter().map(|&doc| self.cards[doc].clone()).collect()
    }

    fn doc_page(&self, position: usize, ties: &Ties) -> (&str, String) {
        let (doc, home) = (&self.library.docs[position], self.groups.home_of(position));
        let headings = doc.document.outline.headings.iter().filter(|h| (2..=3).contains(&h.level));
        let outline = headings.map(|heading| {
            value((heading.level, &heading.text, address::encode(&heading.anchor).to_string()))
        });
        let groups = self.groups.holding[position].iter().map(|&group| &self.groups.all[group]);
        let ties = ties
            .iter()
            .map(|(tie, docs)| context! { name => value(tie), docs => self.cards(docs) });
        let neighbours = &self.groups.all[home].docs;
        let at = neighbours.iter().position(|&doc| doc == position).unwrap_or_default();
        let neighbour = |at: Option<usize>| Some(self.cards[*neighbours.get(at?)?].clone());
        let own = context! {
            doc => self.cards[position].clone(),
            body => Value::from_safe_string(self.bodies[position].html.clone()),
            has_title => titles::opening_heading(&doc.document).is_some(),
            claims => doc.claims.iter().filter(|claim| claim.is_judged()).map(ledger::view).collect::<Value>(),
            status => doc.frontmatter.text("status"),
            reviewed => doc.frontmatter.text("last_reviewed"),
            first_finding => doc.findings.first().map(|finding| finding.anchor.as_str()),
            home => link_to(&self.groups.all[home]),
            areas => groups.filter(|group| group.area.is_some()).map(link_to).collect::<Value>(),
            outline => outline.collect::<Value>(),
            ties => ties.collect::<Value>(),
            previous => neighbour(at.checked_sub(1)),
            next => neighbour(Some(at + 1)),
        };
        self.page(&doc.url, "doc", Place { group: Some(home), doc: Some(position) }, own)
    }

    fn group_views(&self) -> Vec<Value> {
        let mut code = self.map.by_area(self.areas.len()).into_iter();
        let view = |group: &Group<'_>| {
            let area = group.area.and_then(|area| Some(self.area_view(area, code.next()?)));
            let claims =
                value(ledger::tally(group.docs.iter().map(|doc| &self.library.docs[*doc])));
            context! { docs => self.cards(&group.docs), area, claims, ..link_to(group) }
        };
        self.groups.all.iter().map(view).collect()
    }

    fn area_view(&self, area: &Area, (tally, folder): (Tally, &str)) -> Value {
        context! {
            tally => value(tally),
            on_map => address::on_map(folder),
            parent => area.parent.as_deref(),
            surface => value(area.surface_text().collect::<Vec<_>>()),
            update_when => value(&area.update_when),
            source => area.file.as_str(),
            source_url => self.library.position(&area.file).map(|doc| self.library.docs[doc].url.as_str()),
        }
    }

    fn top_pages(&self, groups: Vec<Value>) -> impl Iterator<Item = (&str, String)> {
        let with_findings =
            self.library.docs.iter().zip(&self.cards).filter(|(doc, _)| !doc.findings.is_empty());
        let mut with_findings: Vec<_> = with_findings.collect();
        with_findings.sort_by_key(|(doc, _)| {
            (doc.lines(Severity::Error) == 0, doc.path().matches('/').count())
        });
        let marked = with_findings.into_iter().map(|(doc, card)| {
            let findings =
                doc.findings.iter().map(|found| context! { doc => card.clone(), ..found.view() });
            context! { findings => findings.collect::<Value>(), ..card.clone() }
        });
        let codes: BTreeSet<_> = self.portal.findings().map(|found| found.rule.code).collect();
        let shelf = |shelf| Value::from(groups[self.groups.on(shelf)].to_vec());
        let all = context! {
            docs => self.library.docs.len(),
            readme => self.library.front_of("").map(|doc| self.cards[doc].clone()),
            lanes => shelf(GroupKind::Lanes),
            areas => shelf(GroupKind::Areas),
            folders => shelf(GroupKind::Folders),
            code => value(self.map.total()),
            top_folders => value(Vec::from_iter(self.map.by_top_folder())),
            marked => marked.collect::<Value>(),
            ledger => ledger::overview(self.library, &self.cards),
            codes => value(codes),
            unread => value(&self.library.unread),
            unchecked => self.portal.unchecked().map(value).collect::<Value>(),
        };
        let templates = ["home", "docs", "map", "drift", "claims"];
        let pages = output::TOP_PAGES.into_iter().zip(templates);
        pages.map(move |(url, template)| self.page(url, template, Place::default(), all.clone()))
    }
}

fn card(doc: &Doc<'_>, body: &Body) -> Value {
    context! {
        title => doc.title.as_str(),
        url => doc.url.as_str(),
        path => doc.path().as_str(),
        summary => body.words.summary.as_str(),
        lane => doc.lane().map(|lane| lane.as_str()),
        kind => doc.kind.map(|kind| kind.as_str().replace('-', " ")),
        claims => value(ledger::tally([doc])),
        errors => doc.lines(Severity::Error),
        reviews => doc.lines(Severity::Review),
    }
}

fn link_to(group: &Group<'_>) -> Value {
    context! { name => group.name.as_str(), url => group.url.as_str(), shelf => value(group.shelf) }
}
