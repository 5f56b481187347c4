use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NAMES: [&str; 3] = ["a", "b", "c"];

fn compile(text: &str) -> Result<Program<usize>, Mistake> {
    parse(text, 60, &mut |name| NAMES.iter().position(|known| *known == name.word.0))
}

fn value(text: &str) -> f64 {
    compile(text).unwrap().value(&mut |operand| match operand {
        Operand::Input(nth) => [2.0, 3.0, 0.0][nth],
        Operand::Roll(nth) => [0.25, 0.999][nth as usize],
    })
}

#[test]
fn forms_have_their_values() {
    for (text, expected) in [
        ("1.5e3", 1500.0),
        ("0.7%", 0.007),
        ("30 % * 10", 3.0),
        ("0.5s + 250ms", 45.0),
        ("1 + a * b - -1", 8.0),
        ("12 / a / b", 2.0),
        ("not a > b and b == 3 or c", 1.0),
        ("NOT c AND c", 0.0),
        ("min(a, b, 1) + Max(a, b)", 4.0),
        ("clamp(7, a, b) + if(c, 10, 20)", 23.0),
        ("round(2.5) + round(-2.5) + round(0.49999999999999994)", 1.0),
        ("pow(a, b) + sqrt(16) + abs(-1) + floor(1.9) + ceil(1.1)", 16.0),
        ("roll(10, 20) + dice(1, 6)", 18.5),
        ("dice(6, 1)", 2.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
    assert!(value("min(0 / 0, 1)").is_nan() && value("max(1, 0 / 0)").is_nan());
}

#[test]
fn a_mistake_has_its_place_and_its_cause() {
    let deep = format!("{}1{}", "(".repeat(33), ")".repeat(33));
    for (text, start, cause) in [
        ("", 0, "ends where it needs a number"),
        ("a +", 3, "ends where"),
        ("(a", 2, "`)`"),
        ("a b", 2, "expected an operator, not `b`"),
        ("a && b", 2, "write `and`"),
        ("a = b", 2, "`==`"),
        ("1,5 * a", 1, "a decimal has a point"),
        ("1 < a < 3", 6, "do not chain"),
        ("1 + not a", 4, "parentheses"),
        ("1 + clamp(a, b)", 4, "takes 3 values, not 2"),
        ("1.2.3", 0, "no finite number"),
        ("1e999", 0, "no finite number"),
        (&deep, 33, "at most 32 deep"),
        (&"1+".repeat(501), 1000, "at most 1000 characters"),
    ] {
        let Err(Mistake::Syntax(range, message)) = compile(text) else { panic!("{text}") };
        assert!(range.start == start && message.contains(cause), "{text}: {range:?} {message}");
    }
    assert_eq!(value(&deep[1..deep.len() - 1]), 1.0);
    assert_eq!(compile("d").unwrap_err(), Mistake::Name);
}

#[derive(Clone, Debug)]
enum Tree {
    Number(f64),
    Name(usize),
    Node(&'static str, Vec<Tree>),
}

const LEVELS: [&[&str]; 7] = [
    &["or"],
    &["and"],
    &["not"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["+", "-"],
    &["*", "/"],
    &["neg"],
];

impl Tree {
    /// With no more parentheses than a place that binds so tightly needs.
    fn text(&self, place: usize) -> String {
        let (sign, parts) = match self {
            Self::Number(number) => return number.to_string(),
            Self::Name(nth) => return NAMES[*nth].to_owned(),
            Self::Node(sign, parts) => (sign, parts),
        };
        let Some(level) = LEVELS.iter().position(|signs| signs.contains(sign)) else {
            let parts: Vec<_> = parts.iter().map(|part| part.text(0)).collect();
            return format!("{sign}({})", parts.join(", "));
        };
        let text = match &parts[..] {
            [only] => format!("{} {}", sign.replace("neg", "-"), only.text(level)),
            [left, right] => {
                let left = left.text(level + usize::from(level == 3));
                format!("{left} {sign} {}", right.text(level + 1))
            }
            _ => unreachable!(),
        };
        if level < place { format!("({text})") } else { text }
    }

    fn walk(&self, inputs: [f64; 3], rolls: &mut u32) -> f64 {
        let (sign, parts) = match self {
            Self::Number(number) => return *number,
            Self::Name(nth) => return inputs[*nth],
            Self::Node(sign, parts) => (*sign, parts),
        };
        let values: Vec<_> = parts.iter().map(|part| part.walk(inputs, rolls)).collect();
        let mut roll = || roll_of(std::mem::replace(rolls, *rolls + 1));
        match (sign, &values[..]) {
            ("min" | "max" | "clamp", all) if all.iter().any(|it| it.is_nan()) => f64::NAN,
            ("neg", &[a]) => -a,
            ("not", &[a]) => f64::from(a == 0.0),
            ("abs", &[a]) => a.abs(),
            ("floor", &[a]) => a.floor(),
            ("ceil", &[a]) => a.ceil(),
            ("sqrt", &[a]) => a.sqrt(),
            ("or", &[a, b]) => f64::from(a != 0.0 || b != 0.0),
            ("and", &[a, b]) => f64::from(a != 0.0 && b != 0.0),
            ("<", &[a, b]) => f64::from(a < b),
            ("<=", &[a, b]) => f64::from(a <= b),
            (">", &[a, b]) => f64::from(a > b),
            (">=", &[a, b]) => f64::from(a >= b),
            ("==", &[a, b]) => f64::from(a == b),
            ("!=", &[a, b]) => f64::from(a != b),
            ("+", &[a, b]) => a + b,
            ("-", &[a, b]) => a - b,
            ("*", &[a, b]) => a * b,
            ("/", &[a, b]) => a / b,
            ("min", &[a, b]) => [b, a][usize::from(a < b)],
            ("max", &[a, b]) => [b, a][usize::from(a > b)],
            ("pow", &[a, b]) => libm::pow(a, b),
            ("roll", &[a, b]) => a + (b - a) * roll(),
            ("clamp", &[x, low, high]) if x > low && x < high => x,
            ("clamp", &[x, low, high]) => [high, low][usize::from(x <= low && low < high)],
            ("if", &[test, yes, no]) => [no, yes][usize::from(test != 0.0)],
            _ => unreachable!(),
        }
    }
}

fn roll_of(nth: u32) -> f64 {
    1.0 / f64::from(nth + 2)
}

fn trees() -> impl Strategy<Value = Tree> {
    const SIGNS: [&[&str]; 3] = [
        &["neg", "not", "abs", "floor", "ceil", "sqrt"],
        &[
            "or", "and", "<", "<=", ">", ">=", "==", "!=", "+", "-", "*", "/", "min", "max", "pow",
            "roll",
        ],
        &["clamp", "if"],
    ];
    let numbers = (0..40).prop_map(|quarters| Tree::Number(f64::from(quarters) / 4.0));
    prop_oneof![numbers, (0..3usize).prop_map(Tree::Name)].prop_recursive(5, 40, 3, |inner| {
        (prop::collection::vec(inner, 1..=3), any::<usize>()).prop_map(|(parts, nth)| {
            let signs = SIGNS[parts.len() - 1];
            Tree::Node(signs[nth % signs.len()], parts)
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..<_>::default()
    })]

    #[test]
    fn a_batch_agrees_with_a_walk_of_the_tree(
        tree in trees(),
        lanes in prop::collection::vec(prop::array::uniform3(-6..6), 1..=9),
    ) {
        let text = tree.text(0);
        prop_assume!(text.len() <= 1000);
        let inputs = |lane: usize| lanes[lane].map(|halves| f64::from(halves) / 2.0);
        let (program, mut stack) = (compile(&text).unwrap(), [[0.0; 9]; DEEPEST]);
        let read = |lane, operand| match operand {
            Operand::Input(nth) => inputs(lane)[nth],
            Operand::Roll(nth) => roll_of(nth),
        };
        program.run(&mut stack, lanes.len(), |operand, column| {
            column.iter_mut().enumerate().for_each(|(lane, value)| *value = read(lane, operand));
        });
        let bits = |value: f64| (!value.is_nan()).then(|| value.to_bits());
        for (lane, &batched) in stack[0][..lanes.len()].iter().enumerate() {
            let expected = bits(tree.walk(inputs(lane), &mut 0));
            prop_assert_eq!(bits(batched), expected, "{}", text);
            prop_assert_eq!(bits(program.value(&mut |it| read(lane, it))), expected, "{}", text);
        }
    }

    #[test]
    fn any_text_compiles_or_points_within_itself(text in "(a|min|not|or|[-+*/(),.<=%es 0-9é×]){0,24}") {
        match compile(&text) {
            Ok(program) => drop(program.value(&mut |_| 0.5)),
            Err(Mistake::Syntax(range, _)) => prop_assert!(text.get(range).is_some()),
            Err(Mistake::Name) => {}
        }
    }
}
