//! An explanation as text.

use super::committed::cause;
use super::report::{
    Attribute, Blow, Contact, DirectEffect, Effect, Explanation, Figure, Hurtbox, Link, Modifier,
    Outline, PassedOver, Request, State, Step, Thought, ThoughtNode,
};
use super::scene::label;
use super::words::{count, figure, list, percent, point};
use std::fmt::{Display, Formatter, Result};

/// As `writeln!`, but a break or another control character within a name is shown as its escape.
macro_rules! write_line {
    ($f:expr, $format:literal $(, $argument:expr)* $(,)?) => {
        write_escaped($f, &format!($format $(, $argument)*), $format.starts_with('\n'))
    };
}

fn write_escaped(f: &mut Formatter<'_>, line: &str, has_gap: bool) -> Result {
    let (gap, line) = line.split_at(usize::from(has_gap));
    f.write_str(gap)?;
    for c in line.chars() {
        if c.is_control() { write!(f, "{}", c.escape_default()) } else { write!(f, "{c}") }?;
    }
    writeln!(f)
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let name = self.name.as_ref().map_or(String::new(), |name| format!(" ({name})"));
        write_line!(f, "Tick {}, unit {}{name}", self.tick, self.target)?;
        match &self.state {
            Some(state) => write_state(f, state)?,
            None if !self.commands.is_empty() => write_line!(f, "  It was despawned.")?,
            None => write_line!(f, "  It died on an earlier tick.")?,
        }
        section(f, "The host's commands", &self.commands, |f, text| write_line!(f, "  {text}"))?;
        self.thought.iter().try_for_each(|thought| write_thought(f, thought))?;
        section(
            f,
            "Action requests",
            &self.requests,
            |f, Request { action, result, reason, .. }| {
                write_line!(f, "  `{action}`: {result}: {reason}")
            },
        )?;
        section(f, "Attacks", &self.contacts, write_contact)?;
        if self.contacts.is_empty() {
            write_line!(f, "\nNo attack came within {} of it.", figure(self.near))?;
        }
        section(f, "Other effects", &self.effects, write_direct_effect)?;
        section(f, "Committed", &self.committed, |f, change| write_line!(f, "  {}", change.text))?;
        section(f, "Triggers that did not fire", &self.silent_triggers, |f, silent| {
            write_line!(f, "  `{}`: {}", silent.trigger, silent.reason)
        })?;
        match (&self.state, self.alive) {
            (Some(state), true) => {
                write_line!(f, "\nHealth {} -> {}", figure(state.health), figure(self.health))
            }
            (Some(state), false) => write_line!(f, "\nHealth {} -> 0: dead", figure(state.health)),
            (None, _) => Ok(()),
        }
    }
}

fn section<T>(
    f: &mut Formatter<'_>,
    title: &str,
    items: &[T],
    write: impl Fn(&mut Formatter<'_>, &T) -> Result,
) -> Result {
    if !items.is_empty() {
        write_line!(f, "\n{title}")?;
    }
    items.iter().try_for_each(|item| write(f, item))
}

fn write_state(f: &mut Formatter<'_>, state: &State) -> Result {
    let State { unit, faction, action, frame, .. } = state;
    let (position, facing) = (point(state.position), figure(state.facing));
    write_line!(
        f,
        "  `{unit}` of `{faction}` at {position}, facing {facing}, in `{action}` at frame {frame}"
    )?;
    if !state.statuses.is_empty() {
        write_line!(f, "  statuses: {}", list(&state.statuses))?;
    }
    for Hurtbox { part, outline } in &state.hurtboxes {
        let part = part.as_ref().map_or(String::new(), |part| format!(" `{part}`"));
        let off = if outline.layers.is_empty() { ", switched off" } else { "" };
        write_line!(f, "  hurtbox{part}: {outline}{off}")?;
    }
    for held in &state.buffs {
        let notes = [
            Some(count(held.stacks, "stack")),
            held.until.map(|tick| format!("to tick {tick}")),
            (held.shield > 0.0).then(|| format!("absorbs {} more", figure(held.shield))),
            held.magnitude.map(|magnitude| format!("magnitude {}", figure(magnitude))),
            held.waiting.then(|| "waiting behind another of its group".to_owned()),
        ];
        write_line!(f, "  buff `{}`: {}", held.buff, list(notes.into_iter().flatten()))?;
    }
    for (pool, &amount) in &state.pools {
        write_line!(f, "  pool `{pool}`: {}", figure(amount))?;
    }
    for Attribute { name, base, value, modifiers } in &state.attributes {
        let from = if modifiers.is_empty() {
            String::new()
        } else {
            format!(", from a base of {}", figure(*base))
        };
        write_line!(f, "  {name} = {}{from}", figure(*value))?;
        modifiers.iter().try_for_each(|modifier| write_line!(f, "    {modifier}"))?;
    }
    Ok(())
}

fn write_thought(f: &mut Formatter<'_>, thought: &Thought) -> Result {
    write_line!(f, "\nBrain `{}`", thought.brain)?;
    if thought.nodes.is_empty() {
        write_line!(f, "  It does not think on this tick.")?;
    }
    for ThoughtNode { node, depth, status, reason, passed_over, more_passed_over } in &thought.nodes
    {
        let indent = "  ".repeat(*depth as usize + 1);
        let reason = reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        write_line!(f, "{indent}{node}: {status}{reason}")?;
        for PassedOver { unit, name, distance, reason, .. } in passed_over {
            let (unit, distance) = (label(*unit, name.as_deref()), figure(*distance));
            write_line!(f, "{indent}  not {unit}, {distance} away: {reason}")?;
        }
        if *more_passed_over > 0 {
            write_line!(f, "{indent}  nor {more_passed_over} more, farther off")?;
        }
    }
    let target = thought.target.map(|target| label(target, thought.target_name.as_deref()));
    let target = target.map_or("It has no target".to_owned(), |it| format!("Its target is {it}"));
    write_line!(f, "  {target}, and it next thinks on tick {}.", thought.next_thought)
}

fn write_contact(f: &mut Formatter<'_>, contact: &Contact) -> Result {
    let source = label(contact.source, contact.source_name.as_deref());
    let (attack, outcome) = (&contact.attack, contact.outcome.name());
    write_line!(f, "  {source}'s `{attack}`: {outcome}: {}", contact.reason)?;
    let sweep = contact.sweep.map_or(String::new(), |sweep| format!(", swept by {}", point(sweep)));
    contact.boxes.iter().try_for_each(|outline| write_line!(f, "    box: {outline}{sweep}"))?;
    write_chain(f, &contact.chain)?;
    contact.effects.iter().try_for_each(|effect| write_line!(f, "    effect: {effect}"))?;
    contact.blows.iter().try_for_each(|blow| write_blow(f, blow))
}

fn write_direct_effect(f: &mut Formatter<'_>, direct: &DirectEffect) -> Result {
    let source = label(direct.source, direct.source_name.as_deref());
    write_line!(f, "  {}: {}", cause(direct.from, direct.name.as_deref(), &source), direct.effect)?;
    write_chain(f, &direct.chain)?;
    direct.blows.iter().try_for_each(|blow| write_blow(f, blow))
}

fn write_chain(f: &mut Formatter<'_>, chain: &[Link]) -> Result {
    if !chain.is_empty() {
        write_line!(f, "    caused by:")?;
    }
    chain.iter().try_for_each(|Link { kind, name, tick, owner, owner_name }| {
        match tick.zip(*owner) {
            Some((tick, owner)) => {
                let owner = label(owner, owner_name.as_deref());
                write_line!(f, "      tick {tick}: {}", cause(kind, Some(name), &owner))
            }
            None => write_line!(f, "      {kind} `{name}`"),
        }
    })
}

fn write_blow(f: &mut Formatter<'_>, blow: &Blow) -> Result {
    write_line!(f, "    {} {} damage:", figure(blow.amount), blow.damage_type)?;
    for Step { step, value, detail, modifiers } in &blow.steps {
        let line = format!("{step:<12} {:>10}  {detail}", figure(*value));
        write_line!(f, "      {}", line.trim_end())?;
        modifiers.iter().try_for_each(|modifier| write_line!(f, "{:33}{modifier}", ""))?;
    }
    Ok(())
}

impl Display for Effect {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.dropped {
            Some(why) => write!(f, "{} (dropped: {why})", self.effect),
            None => f.write_str(&self.effect),
        }
    }
}

impl Display for Modifier {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let Self { source, attribute, operation, value, stacks, detail } = self;
        let is_share = matches!(*operation, "increased" | "more" | "convert" | "penetrate");
        let value = if is_share { percent(*value) } else { figure(*value) };
        match stacks {
            0 => write!(f, "{source}: {attribute} {operation} does not count")?,
            1 => write!(f, "{source}: {attribute} {operation} {value}")?,
            _ => write!(f, "{source}: {attribute} {operation} {value}, {stacks} stacks")?,
        }
        if detail.is_empty() { Ok(()) } else { write!(f, ": {detail}") }
    }
}

impl Display for Outline {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (center, facing) = (point(self.center), figure(self.facing));
        match self.figure {
            Figure::Circle { radius } => write!(f, "circle {} at {center}", figure(radius)),
            Figure::Rect { length, width } => {
                write!(f, "rect {} at {center}, facing {facing}", point([length, width]))
            }
            Figure::Sector { radius, angle } => {
                let (radius, angle) = (figure(radius), figure(angle));
                write!(f, "sector {radius} of {angle} degrees at {center}, facing {facing}")
            }
        }
    }
}
