//! Text to a program, by precedence climbing. Each mistake has its place in the text.

use super::operator::Operator::{self, *};
use super::program::{DEEPEST, Operand, Program, Step};
use std::ops::Range;

/// In characters.
const LONGEST: usize = 1000;

pub const FUNCTIONS: [(&str, Operator); 12] = [
    ("min", Min),
    ("max", Max),
    ("clamp", Clamp),
    ("abs", Abs),
    ("floor", Floor),
    ("ceil", Ceil),
    ("round", Round),
    ("sqrt", Sqrt),
    ("pow", Pow),
    ("if", If),
    ("roll", Roll),
    ("dice", Dice),
];

/// With how tightly each binds. A longer sign comes before its beginning.
const INFIXES: [(&str, Operator, u8); 12] = [
    ("or", Or, 1),
    ("and", And, 2),
    ("<=", AtMost, COMPARING),
    ("<", Less, COMPARING),
    (">=", AtLeast, COMPARING),
    (">", Greater, COMPARING),
    ("==", Equal, COMPARING),
    ("!=", Unequal, COMPARING),
    ("+", Add, 5),
    ("-", Subtract, 5),
    ("*", Multiply, 6),
    ("/", Divide, 6),
];
const DENYING: u8 = 3;
const COMPARING: u8 = 4;
const NEGATING: u8 = 7;

/// What other languages write, and what to write here.
const HINTS: [(&str, &str); 9] = [
    ("&", "write `and`"),
    ("|", "write `or`"),
    ("!", "write `not`"),
    ("=", "write `==` to compare"),
    ("^", "write `pow(x, y)`"),
    ("?", "write `if(condition, a, b)`"),
    ("×", "write `*`"),
    ("%", "it goes only after a number"),
    (",", "a decimal has a point, as in 1.5"),
];

/// `word`, `party.word`, or either with one `(argument)` that is a name itself.
pub struct Name<'a> {
    pub party: Option<(&'a str, Range<usize>)>,
    pub word: (&'a str, Range<usize>),
    pub argument: Option<(&'a str, Range<usize>)>,
}

#[derive(Debug, PartialEq)]
pub enum Mistake {
    /// The bytes at fault, and why.
    Syntax(Range<usize>, String),
    /// The caller knew no meaning for it.
    Name,
}

/// `tick_rate` is what `1s` is worth.
pub fn parse<I>(
    text: &str,
    tick_rate: u32,
    meaning: &mut dyn FnMut(Name) -> Option<I>,
) -> Result<Program<I>, Mistake> {
    if let Some((at, _)) = text.char_indices().nth(LONGEST) {
        let message = format!("a formula has at most {LONGEST} characters");
        return Err(Mistake::Syntax(at..text.len(), message));
    }
    let steps = Vec::new();
    let mut parser =
        Parser { text, at: 0, tick_rate, meaning, steps, held: 0, nesting: 0, rolls: 0 };
    parser.expression(0)?;
    if parser.rest().is_empty() { Ok(Program(parser.steps)) } else { parser.wanted("an operator") }
}

struct Parser<'a, I> {
    text: &'a str,
    at: usize,
    tick_rate: u32,
    meaning: &'a mut dyn FnMut(Name) -> Option<I>,
    steps: Vec<Step<I>>,
    /// The values on the stack after `steps`.
    held: usize,
    nesting: usize,
    rolls: u32,
}

type Parsed<T = ()> = Result<T, Mistake>;

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a, I> Parser<'a, I> {
    /// Takes operators that bind more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Parsed {
        self.operand(floor)?;
        let mut has_compared = false;
        while let Some(&(sign, operator, level)) = INFIXES.iter().find(|it| self.sees(it.0)) {
            if level <= floor {
                break;
            }
            if level == COMPARING && std::mem::replace(&mut has_compared, true) {
                return self.fail(sign.len(), "comparisons do not chain; join them with `and`");
            }
            self.at += sign.len();
            self.expression(level)?;
            self.push(Step::Operator(operator))?;
        }
        Ok(())
    }

    fn nested(&mut self, floor: u8) -> Parsed {
        self.nesting += 1;
        if self.nesting > DEEPEST {
            return self.too_deep();
        }
        self.expression(floor)?;
        self.nesting -= 1;
        Ok(())
    }

    fn operand(&mut self, floor: u8) -> Parsed {
        if self.takes("(") {
            self.nested(0)?;
            self.expects(")")
        } else if self.takes("-") {
            self.nested(NEGATING)?;
            self.push(Step::Operator(Negate))
        } else if self.takes("+") {
            self.nested(NEGATING)
        } else if self.sees("not") && floor > DENYING {
            self.fail(3, "`not` binds loosely; put it and its condition in parentheses")
        } else if self.takes("not") {
            self.nested(DENYING)?;
            self.push(Step::Operator(Not))
        } else if self.rest().starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.number()
        } else {
            self.name()
        }
    }

    fn number(&mut self) -> Parsed {
        let (start, is_digit) = (self.at, |c: char| c.is_ascii_digit());
        let digits = self.span(|c| is_digit(c) || c == '.' || c == '_').0.replace('_', "");
        let mut exponent = Some(0i32);
        if let Some(after) = self.text[self.at..].strip_prefix(['e', 'E'])
            && let unsigned = after.strip_prefix(['+', '-']).unwrap_or(after)
            && unsigned.starts_with(is_digit)
        {
            let first = self.at + 1;
            self.at = self.text.len() - unsigned.trim_start_matches(is_digit).len();
            exponent = self.text[first..self.at].parse().ok();
        }
        // The point is moved, so that `0.7%` is the very number `0.007`.
        let (end, rate) = (self.at, f64::from(self.tick_rate));
        let units = [("%", -2, 1.0), ("ms", -3, rate), ("s", 0, rate)];
        let (_, shift, factor) =
            units.into_iter().find(|it| self.takes(it.0)).unwrap_or(("", 0, 1.0));
        let letters = self.text[end..].split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
        if self.at == end && !["", "and", "or"].contains(&letters) {
            let message = "a number's unit is `%`, `s` or `ms`, and a product needs `*`";
            return Err(Mistake::Syntax(end..end + letters.len(), message.to_owned()));
        }
        let number =
            exponent.and_then(|it| format!("{digits}e{}", it.checked_add(shift)?).parse().ok());
        match number.map(|number: f64| number * factor).filter(|number| number.is_finite()) {
            Some(number) => self.push(Step::Number(number)),
            None => Err(Mistake::Syntax(start..end, "this is no finite number".to_owned())),
        }
    }

    fn name(&mut self) -> Parsed {
        let (mut party, mut word) = (None, self.word()?);
        if self.takes(".") {
            party = Some(std::mem::replace(&mut word, self.word()?));
        }
        let mut argument = None;
        if self.takes("(") {
            let is_it = |it: &&(&str, _)| party.is_none() && it.0.eq_ignore_ascii_case(word.0);
            if let Some(&(_, function)) = FUNCTIONS.iter().find(is_it) {
                return self.call(function, word);
            }
            self.rest();
            let (text, range) = self.span(|c| c != ')');
            argument = Some((text.trim_end().trim_matches(['"', '\'']), range));
        }
        let is_open = argument.is_some();
        let input = (self.meaning)(Name { party, word, argument }).ok_or(Mistake::Name)?;
        if is_open {
            self.expects(")")?;
        }
        self.push(Step::Operand(Operand::Input(input)))
    }

    fn call(&mut self, function: Operator, (name, range): (&str, Range<usize>)) -> Parsed {
        let (takes_any, rolls) = (matches!(function, Min | Max), matches!(function, Roll | Dice));
        let (wanted, mut given) = (function.arity() - usize::from(rolls), 0);
        while given == 0 || self.takes(",") {
            self.nested(0)?;
            given += 1;
            if takes_any && given > 1 {
                self.push(Step::Operator(function))?;
            }
        }
        self.expects(")")?;
        if given < wanted || (given > wanted && !takes_any) {
            let count = ["1 value", "2 values", "3 values"][wanted - 1];
            let more = if takes_any { " or more" } else { "" };
            let message = format!("`{name}` takes {count}{more}, not {given}");
            return Err(Mistake::Syntax(range, message));
        }
        if rolls {
            self.rolls += 1;
            self.push(Step::Operand(Operand::Roll(self.rolls - 1)))?;
        }
        if takes_any { Ok(()) } else { self.push(Step::Operator(function)) }
    }

    fn push(&mut self, step: Step<I>) -> Parsed {
        self.held = self.held + 1 - if let Step::Operator(it) = step { it.arity() } else { 0 };
        self.steps.push(step);
        if self.held > DEEPEST { self.too_deep() } else { Ok(()) }
    }

    /// Passes over blanks.
    fn rest(&mut self) -> &'a str {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
        &self.text[self.at..]
    }

    fn sees(&mut self, sign: &str) -> bool {
        self.rest().split_at_checked(sign.len()).is_some_and(|(first, after)| {
            let runs_on = sign.starts_with(is_in_word) && after.starts_with(is_in_word);
            first.eq_ignore_ascii_case(sign) && !runs_on
        })
    }

    fn takes(&mut self, sign: &str) -> bool {
        let is_there = self.sees(sign);
        self.at += if is_there { sign.len() } else { 0 };
        is_there
    }

    fn expects(&mut self, sign: &str) -> Parsed {
        if self.takes(sign) { Ok(()) } else { self.wanted(&format!("an operator or `{sign}`")) }
    }

    fn span(&mut self, belongs: impl Fn(char) -> bool) -> (&'a str, Range<usize>) {
        let start = self.at;
        self.at = self.text.len() - self.text[start..].trim_start_matches(belongs).len();
        (&self.text[start..self.at], start..self.at)
    }

    fn word(&mut self) -> Parsed<(&'a str, Range<usize>)> {
        if !self.rest().starts_with(is_in_word) || self.sees("and") || self.sees("or") {
            return self.wanted("a number, a name or `(`");
        }
        Ok(self.span(is_in_word))
    }

    fn wanted<T>(&mut self, what: &str) -> Parsed<T> {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else {
            return self.fail(0, format!("the formula ends where it needs {what}"));
        };
        let word = rest.len() - rest.trim_start_matches(is_in_word).len();
        let found = &rest[..word.max(first.len_utf8())];
        let hint = HINTS.iter().find(|hint| hint.0 == found);
        let hint = hint.map_or(String::new(), |hint| format!("; {}", hint.1));
        self.fail(found.len(), format!("expected {what}, not `{}`{hint}", found.escape_debug()))
    }

    fn too_deep<T>(&self) -> Parsed<T> {
        self.fail(0, format!("a formula nests at most {DEEPEST} deep"))
    }

    fn fail<T>(&self, length: usize, message: impl Into<String>) -> Parsed<T> {
        Err(Mistake::Syntax(self.at..self.at + length, message.into()))
    }
}
