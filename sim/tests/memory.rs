//! A pile stops at a limit in little memory. The peak is the process's, so this test is alone in it.
#![cfg(target_os = "linux")]

use fracas_sim::{Options, Scenario, Simulation};

fn peak_megabytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
    kilobytes.unwrap().parse::<u64>().unwrap() / 1024
}

#[test]
fn a_hundred_thousand_casters_on_one_point_stop_within_200_megabytes() {
    for (layer, limit) in [("ground", "candidates"), ("air", "bystanders")] {
        let scenario = Scenario::from_toml(&format!(
            "format = 1
            limits.bystanders = 40_000_000
            units = {{ caster.idle = 'cast', bird.grants = ['airborne'] }}
            actions.cast = {{ frames = 30, windows = [{{ frames = [0, 0], attack = 'nova' }}] }}
            attacks.nova.boxes = [{{ circle = 4, mask = ['{layer}'] }}]
            spawn = [
              {{ unit = 'caster', faction = 'red', count = 50_000, frame = 'random' }},
              {{ unit = 'caster', faction = 'blue', count = 50_000, frame = 'random' }},
              {{ unit = 'bird', faction = 'green' }},
            ]"
        ));
        let mut options = Options::default();
        options.threads = 1;
        let error = Simulation::new(&scenario.unwrap(), options).unwrap().step().unwrap_err();
        assert_eq!(error.limit, limit);
        assert!(peak_megabytes() < 200, "{} MB for {limit}", peak_megabytes());
    }
}
