use rand::{RngExt, SeedableRng};

use super::*;

/// Small enough to check by hand.
const DOORS: &str = r#"
buses = [{ name = "body", capacity = 20 }, { name = "comfort" }]
units = [
    { name = "front", bus = "body", cost = 10, standby = 3, resources = { memory = 0.3 } },
    { name = "rear", bus = "comfort", cost = 20, standby = 5, resources = { memory = 9 } },
]
components = [
    { name = "lock", needs = { memory = 0.1 }, costs = { rear = 2 }, suppliers = ["a", "b"] },
    { name = "key", needs = { memory = 0.2 }, always_active = true, suppliers = ["b", "c"] },
    { name = "lamp", needs = { memory = 4 }, suppliers = ["c"], units = ["rear"] },
]
signals = [{ from = "lock", to = "key", load = 30 }, { from = "key", to = "lamp", load = 7 }]
"#;

fn network(more: &str) -> Result<Network, String> {
    let description = toml::from_str(&format!("{DOORS}{more}")).unwrap();
    Network::new(description).map_err(|error| error.cause)
}

#[test]
fn the_objectives_are_the_papers() {
    let network = network("").unwrap();
    let split = network.evaluate(&[0, 0, 1]);
    assert_eq!(
        (&split.costs[..], split.violation),
        (&[30.0, 14.0, 3.0, 1.0][..], 0.0)
    );
    assert_eq!(
        network.evaluate(&[1, 1, 1]).costs[..],
        [22.0, 0.0, 5.0, 1.0]
    );
}

#[test]
fn every_kind_of_breach_is_named() {
    let more = r#"
        limits = { cost = 31 }
        constraints = [{ together = ["lock", "key"] }, { apart = ["key", "lamp"] }]"#;
    let network = network(more).unwrap();
    assert!(network.breaches(&[0, 0, 1]).is_empty());
    let expected = [
        "unit `front` needs 4.2 of `memory`, and has 0.3",
        "`lamp` may not be on `front`",
        "`lock` and `key` must be together",
        "`key` and `lamp` must be apart",
        "bus `body` carries 30, and its capacity is 20",
        "cost is 32, and its limit is 31",
    ];
    assert_eq!(network.breaches(&[1, 0, 0]), expected);
}

#[test]
fn contradictions_and_unknown_names_are_refused() {
    for (more, fault) in [
        (
            r#"constraints = [{ apart = ["lock", "horn"] }]"#,
            "no component `horn`",
        ),
        (
            r#"constraints = [{ apart = ["lock", "lock"] }]"#,
            "`lock` is listed twice",
        ),
        (
            r#"constraints = [{ apart = ["lock", "key", "lamp"] }]"#,
            "too few units",
        ),
        (
            r#"constraints = [{ apart = ["lock", "lamp"] }, { together = ["lock", "key"] }, { together = ["lamp", "key"] }]"#,
            "`lock` and `lamp` must be both together and apart",
        ),
        ("limits = { weight = 1 }", "no objective `weight`"),
        ("limits = { cost = nan }", "`cost` is NaN"),
        ("version = 2", "version 2"),
    ] {
        let message = network(more).unwrap_err();
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn about_two_in_a_hundred_thousand_are_feasible_at_the_papers_size() {
    let network = Network::new(generate(23, None, 1).unwrap()).unwrap();
    assert_eq!(network.units(), 5);
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
    let mut allocation = [0; 23];
    let is_feasible = |_: &u32| {
        allocation.fill_with(|| random.random_range(0..5));
        network.evaluate(&allocation).is_feasible()
    };
    let hits = (0..1_000_000).filter(is_feasible).count();
    assert!((8..=45).contains(&hits), "{hits}");
}
