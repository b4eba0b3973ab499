mod cutting;
mod exhaustive;
mod isolation;
mod languages;
mod lifecycle;
mod meaning;
mod ranking;
mod wording;
mod world;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}
