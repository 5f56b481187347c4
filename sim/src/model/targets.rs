//! Whom an attack, a brain or an effect goes for.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Targets {
    pub enemy: bool,
    pub ally: bool,
    pub neutral: bool,
    pub own: bool,
}

impl Targets {
    pub fn named(words: &[&str]) -> Self {
        let [enemy, ally, neutral, own] =
            ["enemy", "ally", "neutral", "self"].map(|it| words.contains(&it));
        Self { enemy, ally, neutral, own }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Nearest,
    Weakest,
    Densest { radius: f32 },
}
