//! What an edit does to the scenario's texts.

use super::disk::Texts;
use super::heirs;
use super::names::SECTIONS;
use super::rename::Rename;
use super::splice::{self, Edit, Step};
use fracas_sim::Source;
use fracas_sim::tooling::{self, Definition};

/// The scenario as some page saw it.
pub struct Subject<'a> {
    root: &'a str,
    texts: &'a Texts,
    definitions: [Vec<Definition>; SECTIONS.len()],
}

impl<'a> Subject<'a> {
    pub fn new(root: &'a str, texts: &'a Texts, source: &dyn Source) -> Self {
        Self { root, texts, definitions: tooling::definitions(root, source, SECTIONS) }
    }

    fn find(&self, section: &str, name: &str) -> Result<Option<&Definition>, String> {
        let place = SECTIONS.iter().position(|it| *it == section).ok_or_else(not_editable)?;
        Ok(self.definitions[place].iter().find(|it| it.name == name))
    }

    /// Makes all the edits or none. A new definition joins the file of the edit before it.
    pub fn edit(&self, edits: &[Edit]) -> Result<Texts, String> {
        let (mut texts, mut file) = (self.texts.clone(), self.root);
        for edit in edits {
            let [Step::Key(section), Step::Key(name), ..] = edit.path.as_slice() else {
                return Err(not_editable());
            };
            let definition = self.find(section, name)?.map(written).transpose()?;
            file = definition.map_or(file, |it| it.file.as_str());
            let text = texts.get(file).ok_or_else(|| format!("`{file}` cannot be read"))?;
            let edited = match definition {
                Some(it) => heirs::apply(text, edit, it)?,
                None => splice::apply(text, edit)?,
            };
            texts.insert(file.to_owned(), edited.into());
        }
        Ok(texts)
    }

    pub fn rename(&self, rename: &Rename) -> Result<Texts, String> {
        let Rename { section, from, to } = rename;
        written(self.find(section, from)?.ok_or_else(|| format!("there is no `{from}`"))?)?;
        if self.find(section, to)?.is_some() {
            return Err(format!("there is already a `{to}`"));
        }
        self.texts
            .iter()
            .map(|(path, text)| Ok((path.clone(), rename.apply(text)?.into())))
            .collect()
    }
}

fn written(definition: &Definition) -> Result<&Definition, String> {
    let Definition { name, file, is_imported, .. } = definition;
    match is_imported {
        true => Err(format!("`{name}` is a row of `{file}`; change it there")),
        false => Ok(definition),
    }
}

fn not_editable() -> String {
    "only actions, attacks, buffs, triggers and units can be edited".to_owned()
}
