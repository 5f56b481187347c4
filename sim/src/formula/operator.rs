//! What each operator and function does. Each gives the same bits on every CPU, but for those of a NaN.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Negate,
    Not,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Pow,
    Clamp,
    If,
    /// These two take their ends, and then a roll in [0, 1).
    Roll,
    Dice,
}

impl Operator {
    pub fn arity(self) -> usize {
        use Operator::*;
        match self {
            Negate | Not | Abs | Floor | Ceil | Round | Sqrt => 1,
            Clamp | If | Roll | Dice => 3,
            _ => 2,
        }
    }

    /// Takes the first `count` values of its [`Self::arity`] columns, and leaves the results in the first.
    #[inline(always)]
    pub fn apply<const N: usize>(self, columns: &mut [[f64; N]], count: usize) {
        macro_rules! each {
            (|$a:ident $(, $rest:ident)*| $result:expr) => {{
                let [own, $($rest,)* ..] = columns else { unreachable!("it has its operands") };
                for at in 0..count.min(N) {
                    let ($a, $($rest,)*) = (own[at], $($rest[at],)*);
                    own[at] = $result;
                }
            }};
        }
        let truth = |holds: bool| if holds { 1.0 } else { 0.0 };
        match self {
            Self::Negate => each!(|a| -a),
            Self::Not => each!(|a| truth(a == 0.0)),
            Self::Abs => each!(|a| a.abs()),
            Self::Floor => each!(|a| a.floor()),
            Self::Ceil => each!(|a| a.ceil()),
            Self::Round => each!(|a| round(a)),
            Self::Sqrt => each!(|a| a.sqrt()),
            Self::Or => each!(|a, b| truth((a != 0.0) | (b != 0.0))),
            Self::And => each!(|a, b| truth((a != 0.0) & (b != 0.0))),
            Self::Less => each!(|a, b| truth(a < b)),
            Self::AtMost => each!(|a, b| truth(a <= b)),
            Self::Greater => each!(|a, b| truth(a > b)),
            Self::AtLeast => each!(|a, b| truth(a >= b)),
            Self::Equal => each!(|a, b| truth(a == b)),
            Self::Unequal => each!(|a, b| truth(a != b)),
            Self::Add => each!(|a, b| a + b),
            Self::Subtract => each!(|a, b| a - b),
            Self::Multiply => each!(|a, b| a * b),
            Self::Divide => each!(|a, b| a / b),
            Self::Min => each!(|a, b| lesser(a, b)),
            Self::Max => each!(|a, b| greater(a, b)),
            Self::Pow => each!(|a, b| libm::pow(a, b)),
            Self::Clamp => each!(|x, low, high| lesser(greater(x, low), high)),
            Self::If => each!(|test, yes, no| if test != 0.0 { yes } else { no }),
            Self::Roll => each!(|low, high, roll| low + (high - low) * roll),
            Self::Dice => each!(|one, other, roll| {
                let (low, high) = (round(lesser(one, other)), round(greater(one, other)));
                low + ((high - low + 1.0) * roll).floor()
            }),
        }
    }
}

/// To the nearest whole number, a half upward.
#[inline(always)]
pub fn round(value: f64) -> f64 {
    let floor = value.floor();
    if value - floor >= 0.5 { floor + 1.0 } else { floor }
}

// Unlike `f64::min` and `max`, these pick the same zero everywhere, and do not hide a NaN.

#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if (a < b) | a.is_nan() { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if (a > b) | a.is_nan() { a } else { b }
}
