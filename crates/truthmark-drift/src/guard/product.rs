//! Prose that says whose a name is, and names another product.

use super::argument;
use crate::code::{Identity, Version};
use crate::doc::{Form, Mention};
use crate::name::{self, among};

/// Products whose settings docs give beside their own.
const SERVERS: &str = "PostgreSQL Postgres MySQL MariaDB SQLite Redis MongoDB \
    Elasticsearch Kafka RabbitMQ Nginx Apache HAProxy Kubernetes";

/// As in "Redis's `maxmemory`", or "Helm has `--force`".
pub fn is_said_to_be_anothers(mention: &Mention, old: &Version, identity: &Identity) -> bool {
    let (before, _) = mention.sides(&mention.sentence());
    let mut words = name::tokens(before).rev().filter(|word| !among(word, "a an the own its"));
    mention.form != Form::Code
        && words.next().is_some_and(|link| among(link, "s has supports takes accepts"))
        && words.next().is_some_and(|owner| is_another_product(owner, old, identity))
}

/// Whether the sentence or its heading names a product that the code has nothing to do with.
pub fn speaks_of_another(mention: &Mention, old: &Version, identity: &Identity) -> bool {
    let context = mention.headings().take(1).chain([mention.page.slice(mention.sentence())]);
    context
        .flat_map(name::tokens)
        .any(|word| among(word, SERVERS) && is_another_product(word, old, identity))
}

fn is_another_product(word: &str, old: &Version, identity: &Identity) -> bool {
    (among(word, SERVERS) || among(word, argument::PROGRAMS))
        && word.starts_with(char::is_uppercase)
        && !identity.has(word)
        && !old.text().to_lowercase().contains(&word.to_lowercase())
}
