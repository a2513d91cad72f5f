//! The HTTP routes that a server answers, and its own headers.

use rustc_hash::FxHashMap;

use super::Walker;
use super::attributes::attributes;
use super::target::Target;
use crate::Kind;
use crate::names::{among, is_key, mentions};
use crate::setting::Named;
use crate::syntax::{Argument, Call, Class, Node, Run};

const METHODS: &str = "get post put patch delete head options";

/// What registers a handler for any method, folded.
const ANY_METHOD: &str =
    "route apiroute addroute addapiroute addurlrule websocket all any handle handlefunc request";

/// The routes of a file wait for its end, since a router may get its prefix after them.
#[derive(Default)]
pub struct Routes<'t> {
    found: Vec<Route<'t>>,
    /// By a router's variable: the router that it is part of, and its prefixes, innermost first.
    routers: FxHashMap<&'t str, (&'t str, Vec<&'t str>)>,
}

struct Route<'t> {
    declaration: usize,
    router: &'t str,
}

impl<'t> Walker<'t> {
    pub(super) fn route_call(&mut self, call: &Call<'t>) {
        self.note_prefix(call);
        let Some(path) = call.string_at(0) else { return };
        // Go: `HandleFunc("GET /loaves", ..)`.
        let (method, text) = path
            .name()
            .split_once(" /")
            .map_or(("", path.name()), |(method, _)| (method, &path.name()[method.len() + 1..]));
        if text.starts_with('/') && registers_handler(call) {
            let mut methods = methods(call);
            if !method.is_empty() && !methods.is_empty() {
                methods = vec![method.to_owned()];
            }
            let prefix = enclosing_prefix(call.node);
            self.add_routes(
                &methods,
                &joined(&prefix, text),
                path,
                call.node,
                call.receiver_name(),
            );
        }
    }

    /// `@router.get("/loaves")`, or `@GetMapping("/loaves")` in a class that has a prefix.
    pub(super) fn route_attribute(&mut self, attribute: &Call<'t>, function: Target<'t>) {
        let path = path_of(attribute);
        let class = self.scopes.at(self.scopes.innermost().parent).node;
        let controller =
            attributes(class).find(|it| among(&it.name, "controller requestmapping route"));
        let text = path.map_or("", Node::name);
        let has_prefix = self.routes.routers.contains_key(attribute.receiver_name());
        if text.starts_with('/') || controller.is_some() || has_prefix && path.is_some() {
            let prefix = controller.as_ref().and_then(path_of).map_or("", Node::name);
            let (name, router) = (path.unwrap_or(function.name), attribute.receiver_name());
            self.add_routes(
                &methods(attribute),
                &joined(prefix, text),
                name,
                attribute.node,
                router,
            );
        }
    }

    /// Bun: `routes: { "/loaves": { GET: list } }`.
    pub(super) fn route_key(&mut self, key: Target<'t>) {
        let table = self.scopes.at(self.scopes.innermost().parent).name;
        if table == "routes" && key.name.name().starts_with('/') {
            let entries = key
                .value
                .into_iter()
                .flat_map(Node::parts)
                .filter_map(|it| it.tokens().find(|it| it.is(Class::Name)));
            let names = entries.map(|it| it.text().to_owned());
            let mut methods: Vec<_> =
                names.filter(|it| among(&it.to_lowercase(), METHODS)).collect();
            if methods.is_empty() {
                methods.push("*".to_owned());
            }
            self.add_routes(&methods, key.name.name(), key.name, key.node, "");
        }
    }

    fn add_routes(
        &mut self,
        methods: &[String],
        path: &str,
        node: Node<'t>,
        extent: Node<'t>,
        router: &'t str,
    ) {
        for method in methods {
            let declaration = self.facts.declarations.len();
            let name = format!("{} {path}", method.to_uppercase());
            self.declare_named(&Named { name, kind: Kind::Route, node }, extent);
            if self.facts.declarations.len() > declaration {
                self.routes.found.push(Route { declaration, router });
            }
        }
    }

    /// `api = APIRouter(prefix="/v1")`, `api := r.Group("/v1")` and `app.use("/v1", api)`.
    fn note_prefix(&mut self, call: &Call<'t>) {
        let labelled = call.arguments.iter().find(|it| it.has_label("prefix url_prefix"));
        let prefix =
            labelled.and_then(|it| it.value.string()).or_else(|| Some(call.string_at(0)?.name()));
        let Some(prefix) = prefix.filter(|it| it.starts_with('/')) else { return };
        let router = match call.name.as_str() {
            "apirouter" | "blueprint" | "group" | "mapgroup" | "basepath" => {
                self.scopes.innermost().name
            }
            "use" | "mount" | "nest" | "includerouter" | "registerblueprint" => {
                let last = call.positional().last().and_then(Run::node);
                last.filter(|it| it.is(Class::Name)).map_or("", Node::name)
            }
            _ => return,
        };
        if !router.is_empty() {
            let (parent, prefixes) = self.routes.routers.entry(router).or_default();
            *parent = call.receiver_name();
            if !prefixes.contains(&prefix) {
                prefixes.push(prefix);
            }
        }
    }

    pub(super) fn prefix_routes(&mut self) {
        const DEEPEST: usize = 8;
        let routers = &self.routes.routers;
        for route in &self.routes.found {
            let name = &mut self.facts.declarations[route.declaration].name;
            let chain = std::iter::successors(routers.get(route.router), |it| routers.get(it.0));
            for prefix in chain.take(DEEPEST).flat_map(|(_, prefixes)| prefixes) {
                if let Some((method, path)) = name.split_once(' ') {
                    *name = format!("{method} {}", joined(prefix, path));
                }
            }
        }
    }

    /// `X-Oven-Mode`, as a constant or beside the word "header".
    pub(super) fn header(&mut self, string: Node<'t>, text: &str) {
        let scope = self.scopes.innermost();
        let is_bound = scope.value == Some(string) && scope.kind == Some(Kind::Constant);
        let is_custom = text.len() > 2 && (text.starts_with("X-") || text.starts_with("x-"));
        let is_near_word = || {
            let mut heads = string.ancestors().take(4).filter_map(|it| it.parts().next());
            heads.any(|it| it.text().len() < 80 && mentions(it.text(), "header"))
        };
        if is_key(text)
            && (is_custom && (is_bound && text.starts_with('X') || is_near_word())
                || is_bound && text.contains('-') && mentions(scope.name, "header"))
        {
            self.declare_named(&Named::new(string, Kind::Header), string);
        }
    }
}

/// A client's `http.get("/loaves", options)` looks much like a server's `app.get("/loaves", list)`.
fn registers_handler(call: &Call) -> bool {
    let Some(handler) = call.positional().skip(1).last().and_then(Run::node) else { return false };
    let receiver = call.receiver_name();
    let is_router = among(receiver, "app r e g mux server fastify Route")
        || mentions(receiver, "route")
        || mentions(receiver, "group");
    let is_for_servers = among(&call.name, "route addroute addapiroute handle handlefunc")
        || call.name.starts_with("map")
        || call.callee.chars().all(char::is_uppercase);
    match handler.class() {
        // chi: `Route("/v1", func(r) {..})` only gives a prefix.
        Class::Lambda => call.callee != "Route",
        Class::Name | Class::Member | Class::Call | Class::List => is_router || is_for_servers,
        _ => false,
    }
}

/// Empty if the call is not of a kind that makes routes.
fn methods(call: &Call) -> Vec<String> {
    let name = call.name.trim_end_matches("mapping");
    let name = name.strip_prefix("map").or_else(|| name.strip_prefix("http")).unwrap_or(name);
    if among(name, METHODS) {
        return vec![name.to_owned()];
    }
    if !among(name, ANY_METHOD) {
        return Vec::new();
    }
    // `methods=["GET"]`, and axum's `get(list).post(add)`.
    let is_listing = |it: &&Argument| it.has_label("methods method") || it.label.is_none();
    let tokens = call
        .arguments
        .iter()
        .filter(is_listing)
        .skip(1)
        .filter(|it| !it.value.first.is(Class::Lambda));
    let names = tokens.flat_map(|it| it.value.tokens().take(64)).map(|it| it.name().to_lowercase());
    let listed: Vec<_> = names.filter(|it| among(it, METHODS)).collect();
    if listed.is_empty() { vec!["*".to_owned()] } else { listed }
}

fn path_of<'t>(attribute: &Call<'t>) -> Option<Node<'t>> {
    let labelled =
        || attribute.arguments.iter().find(|it| it.has_label("path value"))?.strings().next();
    attribute.string_at(0).or_else(labelled)
}

/// The prefixes of the `Route("/v1", func(r) {..})` calls around a node.
fn enclosing_prefix(node: Node) -> String {
    let groups = node.ancestors().filter(|it| matches!(it.callee(), Some("Route" | "Group")));
    groups
        .filter_map(|it| it.parts().next()?.string())
        .fold(String::new(), |path, it| joined(it, &path))
}

fn joined(prefix: &str, path: &str) -> String {
    let parts = [prefix.trim_matches('/'), path.trim_start_matches('/')];
    format!("/{}", parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("/"))
}
