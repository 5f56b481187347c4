//! Which source files of a crate name items of which others. A re-export is followed to the file
//! that defines the item. Test code is left out, and a method call names nothing.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

type Path = Vec<String>;
pub type Imports = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
struct Module {
    file: String,
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<String, Path>,
    paths: Vec<Path>,
}

struct Crate<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Path, Module>,
}

/// `read` gives a file's text by its path from the folder of `root`.
pub fn imports(root: &str, read: &dyn Fn(&str) -> Option<String>) -> Imports {
    let mut all = Crate { read, modules: BTreeMap::new() };
    all.add_file(&[], &[root.to_owned()]);
    let mut imports = Imports::new();
    for (at, Module { file, paths, .. }) in &all.modules {
        let items = paths.iter().filter_map(|path| all.resolve(at, path)).filter(|it| it.1);
        let files = items.map(|(module, _)| all.modules[&module].file.clone());
        imports.entry(file.clone()).or_default().extend(files.filter(|other| other != file));
    }
    imports
}

impl Crate<'_> {
    fn add_file(&mut self, at: &[String], candidates: &[String]) {
        let found = candidates.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("none of {candidates:?} exists"));
        self.scan(at, file, text.parse().unwrap());
    }

    fn scan(&mut self, at: &[String], file: &str, stream: TokenStream) {
        self.modules.entry(at.to_vec()).or_default().file = file.to_owned();
        let tokens = Vec::from_iter(stream);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (TokenTree::Group(group), _) if group.to_string() == "[cfg (test)]" => {
                    let end = after.iter().position(|it| is(it, ";") || block(it).is_some());
                    &after[end.map_or(0, |end| end + 1)..]
                }
                (TokenTree::Group(group), _) => {
                    self.scan(at, file, group.stream());
                    after
                }
                (_, [name, body, after @ ..]) if is(first, "mod") => {
                    let child = [at, &[name.to_string()]].concat();
                    let files = [".rs", "/mod.rs"].map(|end| child.join("/") + end);
                    match block(body) {
                        Some(body) => self.scan(&child, file, body),
                        None => self.add_file(&child, &files),
                    }
                    after
                }
                _ if is(first, "use") => self.module(at).add_path(Vec::new(), after, true),
                (TokenTree::Ident(_), [a, b, ..]) if is(a, ":") && is(b, ":") => {
                    self.module(at).add_path(Vec::new(), rest, false)
                }
                _ => after,
            };
        }
    }

    fn module(&mut self, at: &[String]) -> &mut Module {
        self.modules.get_mut(at).unwrap()
    }

    /// The module that a path leads to, and whether it goes on to an item there. Absent for a path
    /// into another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<(Path, bool)> {
        let mut at = from.to_vec();
        for (nth, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            let (is_module, is_last) = (self.modules.contains_key(&child), nth + 1 == path.len());
            // In `use page::page`, only the last name is the function's.
            let alias = self.modules[&at].aliases.get(name);
            match (name.as_str(), alias.filter(|to| to[0] != *name || is_last && is_module)) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                (_, Some(to)) => match self.resolve(&at, to)? {
                    (module, false) => at = module,
                    item => return Some(item),
                },
                _ if is_module => at = child,
                _ => return (nth > 0).then_some((at, true)),
            }
        }
        Some((at, false))
    }
}

impl Module {
    /// Reads a path, or the tree of a `use`, and returns what follows it.
    fn add_path<'t>(
        &mut self,
        mut path: Path,
        mut tokens: &'t [TokenTree],
        is_use: bool,
    ) -> &'t [TokenTree] {
        while let [first, rest @ ..] = tokens {
            if let Some(branches) = block(first) {
                for branch in Vec::from_iter(branches).split(|token| is(token, ",")) {
                    self.add_path(path.clone(), branch, is_use);
                }
                return rest;
            }
            path.extend((path.is_empty() || !is(first, "self")).then(|| first.to_string()));
            let name = match rest {
                [a, b, next @ ..] if is(a, ":") && is(b, ":") => {
                    tokens = next;
                    continue;
                }
                [word, name, ..] if is(word, "as") => name.to_string(),
                _ => path[path.len() - 1].clone(),
            };
            self.aliases.extend(is_use.then(|| (name, path.clone())).filter(|it| it.0 != "*"));
            self.paths.push(path);
            return rest;
        }
        tokens
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn block(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}
