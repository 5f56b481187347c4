//! `extends`: a definition starts from another of its section.

use super::document::ancestry::MOST_BASES;
use super::document::{Entries, TomlNode, TomlValue};
use super::keys;
use super::reader::key::{Absent, KeyTable, Type};
use super::report::{Lineage, Misspelling, Report, Span, quoted};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const EXTENDS: &str = "extends";
/// The most memory that inherited values may take. Each heir has a copy, so without a limit a small
/// file could ask for any amount.
const MOST_BYTES: usize = 256 << 20;
/// The most names of a circle that a message lists.
const SHOWN: usize = 8;

/// Writes into each definition what it inherits, and takes its `extends` out. Absent after an
/// error, since an heir would then seem to lack keys.
pub fn resolve(root: &mut TomlNode, ready_made: &TomlNode, report: &Report) -> Option<Lineage> {
    let mut resolver = Resolver { report, lineage: Lineage::default(), bytes: 0, failed: false };
    for (section, keys) in keys::sections() {
        if let Some(definitions) = root.entry_mut(section).and_then(TomlNode::entries_mut) {
            let built_in = ready_made.entries().filter(|_| section == "brains");
            let bases = resolver.bases(section, definitions, built_in);
            resolver.inherit_all(definitions, bases, keys)?;
        }
    }
    (!resolver.failed).then_some(resolver.lineage)
}

/// Takes out the definitions whose names stand at these places.
pub fn remove(root: &mut TomlNode, places: &BTreeSet<Span>) {
    for (section, _) in keys::sections() {
        if let Some(definitions) = root.entry_mut(section).and_then(TomlNode::entries_mut) {
            definitions.retain(|_, definition| !places.contains(&definition.key_span));
        }
    }
}

struct Resolver<'a> {
    report: &'a Report,
    lineage: Lineage,
    bytes: usize,
    failed: bool,
}

struct Base<'a> {
    name: String,
    named_at: Span,
    built_in: Option<&'a TomlNode>,
}

impl Resolver<'_> {
    /// The base of each heir, by the heir's name.
    fn bases<'b>(
        &mut self,
        section: &str,
        definitions: &mut Entries,
        built_in: Option<&'b Entries>,
    ) -> BTreeMap<String, Base<'b>> {
        let take = |(name, definition): (&String, &mut TomlNode)| {
            let link = definition.entries_mut()?.remove(EXTENDS)?;
            Some((name.clone(), link))
        };
        let links: Vec<_> = definitions.iter_mut().filter_map(take).collect();
        let (mut bases, mut known) = (BTreeMap::new(), None::<Rc<[String]>>);
        for (heir, TomlNode { value, span, .. }) in links {
            let TomlValue::Text(name) = value else {
                let found = value.describe();
                self.fail(span, format!("`{EXTENDS}` must be one name in quotes, not {found}"));
                continue;
            };
            let is_own = definitions.contains_key(&name);
            // A brain may take the place of the ready-made one that it extends.
            let ready = built_in.and_then(|all| all.get(&name)).filter(|_| !is_own || name == heir);
            if is_own || ready.is_some() {
                bases.insert(heir, Base { name, named_at: span, built_in: ready });
                continue;
            }
            let all = definitions.keys().chain(built_in.into_iter().flat_map(Entries::keys));
            let known = Rc::clone(known.get_or_insert_with(|| all.cloned().collect()));
            let message = format!("`{section}` has no {} to extend", quoted(&name));
            self.report.unknown(span, message, Misspelling { word: name, known });
            self.failed = true;
        }
        bases
    }

    /// Walks up each chain and then down it.
    fn inherit_all(
        &mut self,
        definitions: &mut Entries,
        mut waiting: BTreeMap<String, Base>,
        keys: &KeyTable,
    ) -> Option<()> {
        let mut depths = BTreeMap::new();
        while let Some(first) = waiting.pop_first() {
            let mut chain = vec![first];
            let mut top = &chain[0].1;
            while top.built_in.is_none()
                && let Some(next) = waiting.remove_entry(&top.name)
            {
                chain.push(next);
                top = &chain[chain.len() - 1].1;
            }
            let again = chain.iter().position(|(heir, _)| *heir == top.name);
            if let Some(start) = again.filter(|_| top.built_in.is_none()) {
                self.fail(top.named_at, circle(&chain[start..]));
                continue;
            }
            for (heir, base) in chain.iter().rev() {
                let depth = depths.get(&base.name).map_or(1, |depth| depth + 1);
                if depth > MOST_BASES {
                    self.fail(base.named_at, format!("a chain has at most {MOST_BASES} bases"));
                    return None;
                }
                depths.insert(heir.clone(), depth);
                self.inherit(definitions, heir, base, keys)?;
            }
        }
        Some(())
    }

    fn inherit(
        &mut self,
        definitions: &mut Entries,
        name: &str,
        base: &Base,
        keys: &KeyTable,
    ) -> Option<()> {
        let inherited = base.built_in.unwrap_or_else(|| &definitions[&base.name]);
        self.bytes += inherited.memory();
        if self.bytes > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            let message =
                format!("the values that `{EXTENDS}` copies pass the limit of {most} MiB");
            self.report.error(base.named_at, message);
            return None;
        }
        let inherited = inherited.clone();
        let heir = definitions.get_mut(name)?;
        if inherited.entries().is_none() {
            let (name, found) = (quoted(&base.name), inherited.value.describe());
            self.fail(base.named_at, format!("{name} cannot be extended: it is {found}"));
            return Some(());
        }
        if base.built_in.is_none() {
            self.lineage.add_base(inherited.key_span);
        }
        self.lineage.add_heir(name, heir.key_span, heir.spans());
        merge(heir, inherited, Some(keys));
        Some(())
    }

    fn fail(&mut self, span: Span, message: String) {
        self.report.error(span, message);
        self.failed = true;
    }
}

fn circle(chain: &[(String, Base)]) -> String {
    let mut names: Vec<_> = chain.iter().take(SHOWN).map(|(name, _)| quoted(name)).collect();
    names.extend((chain.len() > SHOWN).then(|| "...".to_owned()));
    format!("circular `{EXTENDS}`: {} -> {}", names.join(" -> "), names[0])
}

/// Adds what `own` lacks, where both are tables.
fn merge(own: &mut TomlNode, base: TomlNode, keys: Option<&KeyTable>) {
    let (Some(own), TomlValue::Table(base)) = (own.entries_mut(), base.value) else { return };
    let rows = || keys.into_iter().flat_map(KeyTable::rows);
    // A `sequence` laid over a `selector` would be both, and so replaces it whole.
    let mut alternatives = rows().filter(|row| matches!(row.absent, Absent::Alternative(_)));
    if alternatives.any(|row| own.contains_key(row.name) && !base.contains_key(row.name)) {
        return;
    }
    for (key, node) in base {
        let Some(mine) = own.get_mut(&key) else {
            own.insert(key, node);
            continue;
        };
        let takes = rows().find(|row| row.name == key).map(|row| *row.takes.form());
        let inner = match takes {
            Some(Type::Table(name)) => Some(keys::table(name)),
            _ => None,
        };
        merge(mine, node, inner);
    }
}
