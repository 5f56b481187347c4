//! What a program in C cannot test: the header's source, and panics.

use crate::pointers::FracasText;
use crate::scenario::{FracasScenario, fracas_scenario_from_toml};
use crate::simulation::{FracasSimulation, change, fracas_simulation_free, fracas_step};
use crate::status::FracasStatus;
use fracas_sim::{Options, Scenario, Simulation};

/// cbindgen shows a transparent generic type as a name for each use, and knows nothing of the
/// library's types. In C they are all plain pointers.
const ARRAYS: [(&str, &str); 10] = [
    ("UnitId", "uint32_t"),
    ("KindIndex", "uint16_t"),
    ("FactionIndex", "uint16_t"),
    ("ActionIndex", "uint16_t"),
    ("Pair", "struct FracasVec2"),
    ("f64", "double"),
    ("u32", "uint32_t"),
    ("u8", "uint8_t"),
    ("FracasHit", "struct FracasHit"),
    ("FracasEvent", "struct FracasEvent"),
];

#[test]
fn the_header_is_what_cbindgen_writes() {
    let root = env!("CARGO_MANIFEST_DIR");
    let mut config = cbindgen::Config::from_file(format!("{root}/cbindgen.toml")).unwrap();
    config.export.exclude.extend(ARRAYS.map(|(element, _)| format!("Array_{element}")));
    let builder =
        cbindgen::Builder::new().with_config(config).with_src(format!("{root}/src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    let plain = |header: String, (element, in_c)| {
        header.replace(&format!("Array_{element} "), &format!("{in_c} *"))
    };
    let header = ARRAYS.into_iter().fold(String::from_utf8(header).unwrap(), plain);
    let path = format!("{root}/include/fracas.h");
    if std::env::var_os("FRACAS_WRITE_HEADER").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == header, "stale: set FRACAS_WRITE_HEADER=1");
}

#[test]
fn the_csharp_binding_declares_every_function() {
    let binding = include_str!("../../csharp/Fracas/Native.cs");
    let declarations =
        include_str!("../include/fracas.h").lines().filter(|it| !it.starts_with("//"));
    let words = declarations.flat_map(|line| line.split([' ', '*']));
    let functions: Vec<_> =
        words.filter_map(|word| word.strip_prefix("fracas_")?.split_once('(')).collect();
    assert!(functions.len() > 50);
    for (name, _) in functions {
        assert!(binding.contains(&format!(" fracas_{name}(")), "fracas_{name}");
    }
}

#[test]
fn a_panic_is_a_status_and_leaves_the_handle_only_to_be_freed() {
    let scenario = Scenario::from_toml("format = 2").unwrap();
    let mut handle = FracasSimulation::new(Simulation::new(&scenario, Options::default()).unwrap());
    assert_eq!(fracas_step(Some(&mut handle)), FracasStatus::Ok);
    assert_eq!(change(Some(&mut handle), |_| panic!("on purpose")), FracasStatus::Panic);
    assert_eq!(fracas_step(Some(&mut handle)), FracasStatus::Panic);
    assert_eq!(fracas_simulation_free(Some(Box::new(handle))), FracasStatus::Ok);
}

#[test]
fn a_handle_that_is_not_made_is_null() {
    for (text, status) in [
        (FracasText::NULL, FracasStatus::Null),
        (FracasText::of(c"\xff"), FracasStatus::BadArgument),
        (FracasText::of(c"format = 9"), FracasStatus::BadScenario),
    ] {
        let mut handle = std::ptr::dangling_mut::<FracasScenario>();
        assert_eq!(fracas_scenario_from_toml(text, Some(&mut handle)), status);
        assert!(handle.is_null());
    }
}
