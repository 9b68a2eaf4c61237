//! The engine's parameters by name, in the schema that the CPU path's algorithms use.

use paco_opt::search::{Parameter, Parameters as Schema};
use serde::Serialize;
use serde_json::{Map, Value};

use super::kind::MAX_COST_BITS;
use super::three_opt::MAX_GRID_BITS;
use super::{
    Architecture, ChipSearch, Kind, MAX_ANTS, MAX_RESTART, RING_STAGES, Replacement, RuleError,
    RuleParameters, Wiring,
};

/// The most lanes of an engine.
pub(crate) const MAX_LANES: u32 = 64;

/// Two iterations are open at once, so these keep twice as many tabu lanes busy.
const TABU_ANTS: u32 = 2;

/// A fallback table this deep holds every city of the largest engine.
const FULL_DEPTH: u32 = Kind::Tsp.max_size() - 1;

/// The rule's parameters, and the options of a build that do not change a result.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Settings {
    /// The kind of problem, on which defaults and ranges depend.
    #[serde(skip)]
    pub problem: Kind,
    /// What decides the result.
    #[serde(flatten)]
    pub parameters: RuleParameters,
    /// What decides only the engine's size and speed.
    #[serde(flatten)]
    pub sizing: Sizing,
}

/// The options of a build that do not change a result. Each is the field of the same name in
/// [`Build`](super::Build), and `None` follows the instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Sizing {
    /// Pipelines side by side.
    pub lanes: u32,
    /// Lanes that share the large tables, or all of them if there are fewer.
    pub share: u32,
    /// The width of a distance or matrix entry.
    pub entry_bits: Option<u32>,
    /// The width of a cost.
    pub cost_bits: Option<u32>,
    /// Whether the engine holds asymmetric instances.
    pub asymmetric: Option<bool>,
    /// Whether the engine has the logic for `q0`.
    pub greedy: Option<bool>,
    /// Whether the visited cities are one word. `None` leaves it off, unless a board is better
    /// used with it.
    pub visited_word: Option<bool>,
}

/// Declares and reads every parameter, in the order of the listing. A field of [`Settings`] has its
/// parameter's name. A default, a range or a `fixed_if` may depend on any value read before it.
#[rustfmt::skip]
fn declare(problem: Kind, p: &mut Schema) -> Settings {
    let of_tours = (problem == Kind::Qap)
        .then_some("a parameter of tours; an assignment has no use for it");
    let searches = ChipSearch::ALL.into_iter().filter(|(_, search)| search.suits(problem));
    let search = p.choice("search", "none", searches, "the local search on the chip");
    let architecture = Architecture::of(problem, search);
    // `docs/search.md`, `docs/qap.md` and `docs/tabu.md` say how the defaults were measured.
    let by_kind = |tours: u32, three_opt: u32, assignments: u32| match architecture {
        Architecture::Tsp => tours,
        Architecture::ThreeOpt => three_opt,
        Architecture::Qap | Architecture::Tabu => assignments,
    };
    let is_tabu = architecture == Architecture::Tabu;
    let or_tabu = |others: u32, tabu: u32| if is_tabu { tabu } else { others };
    let with_tabu = (!is_tabu).then_some("a parameter of search=tabu");
    let weight = or_tabu(by_kind(128, 1024, 80), 20);
    let searches = architecture == Architecture::ThreeOpt;
    let with_search = (!searches).then_some("a parameter of search=3-opt");
    let without_search = searches.then_some("a parameter of search=none");
    let of_plain_tours = of_tours.or(without_search);
    let replacements = ["age", "quality", "probability", "age-probability"];
    let replacements = replacements.into_iter().zip(Replacement::ALL);

    let parameters = RuleParameters {
        ants: p.whole("ants", or_tabu(by_kind(192, 12, 16), TABU_ANTS), 1..=MAX_ANTS, "solutions in an iteration"),
        beta: p.fixed_if(of_plain_tours, |p| {
            p.real("beta", by_kind(5, 0, 0).into(), 0.0..=64.0, "the heuristic's exponent")
        }),
        q0: p.real("q0", 0.0, 0.0..=1.0, "the chance of a greedy choice"),
        restart: p.whole("restart", by_kind(0, 0, 20), 0..=MAX_RESTART,
            "winners without a record before a restart; 0 for never"),
        grid_bits: p.fixed_if(with_search, |p| {
            p.whole("grid_bits", 0, 0..=MAX_GRID_BITS,
                "scales the cities onto a grid this wide; 0 does so only where it must")
        }),
        swaps: p.fixed_if(with_tabu, |p| {
            p.whole("swaps", or_tabu(0, 5), or_tabu(0, 1)..=1000,
                "an ant's swaps for each facility")
        }),
        tenure: p.fixed_if(with_tabu, |p| {
            p.real("tenure", if is_tabu { 0.6 } else { 0.0 }, 0.0..=56.0,
                "the longest ban, in swaps for each facility")
        }),
        wiring: Wiring {
            search,
            members: p.whole("members", 2, 1..=8_u32, "the population, elite included"),
            elite: p.switch("elite", true, "whether the first member is the best so far"),
            replacement: p.choice("replacement", "age", replacements, "which member leaves"),
            member_weight: p.whole("member_weight", weight, 1..=1024_u32,
                "a member's pheromone"),
            elite_weight: p.whole("elite_weight", weight, 1..=1024_u32,
                "the elite's pheromone"),
            neighbours: p.fixed_if(of_tours, |p| {
                p.whole("neighbours", by_kind(4, 6, 1), 1..=16_u32, "nearest cities on the roulette")
            }),
            eta_bits: p.fixed_if(of_tours, |p| {
                p.whole("eta_bits", by_kind(6, 7, 1), 1..=8_u32, "the width of the heuristic value")
            }),
            depth: p.fixed_if(of_plain_tours, |p| {
                p.whole("depth", by_kind(FULL_DEPTH, 0, 0), 0..=FULL_DEPTH,
                    "cities in each fallback list")
            }),
        },
    };
    let sizing = Sizing {
        lanes: p.whole("lanes", 1, 1..=MAX_LANES, "pipelines side by side"),
        // Four lanes contend for the fallback's pages: on pcb442 that cost a tenth of the decisions.
        share: p.whole("share", by_kind(2, RING_STAGES, 4),
            1..=by_kind(MAX_LANES, RING_STAGES, MAX_LANES),
            "lanes that share the large tables, or search lanes that share a ring"),
        entry_bits: p.whole("entry_bits", None,
            by_kind(1, 2, 1)..=if searches { MAX_GRID_BITS + 1 } else { problem.max_entry_bits() },
            "the width of a distance or matrix entry"),
        cost_bits: p.whole("cost_bits", None, 1..=MAX_COST_BITS, "the width of a cost"),
        asymmetric: p.fixed_if(without_search, |p| {
            p.switch("asymmetric", searches.then_some(false), "whether it holds asymmetric instances")
        }),
        greedy: p.switch("greedy", None, "whether it has the logic for q0"),
        visited_word: p.switch("visited_word", None,
            "whether the visited cities are one word, which saves block RAM"),
    };
    Settings { problem, parameters, sizing }
}

impl Settings {
    /// The defaults for a kind of problem.
    pub fn new(problem: Kind) -> Self {
        declare(problem, &mut Schema::default())
    }

    /// The defaults for a kind of problem, but for these names and values. Of two values for one
    /// name, the later holds.
    pub fn with(
        problem: Kind,
        overrides: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>,
    ) -> Result<Self, RuleError> {
        let mut schema = Schema::new(overrides);
        let settings = declare(problem, &mut schema);
        match schema.check("the engine") {
            Ok(()) => Ok(settings),
            Err(cause) => Err(RuleError::Parameter(cause.to_string())),
        }
    }

    /// Every parameter with its default, its range and its meaning.
    pub fn schema(problem: Kind) -> Vec<Parameter> {
        Self::schema_with(problem, ChipSearch::None)
    }

    /// The same for an engine with a search that suits the problem.
    pub(crate) fn schema_with(problem: Kind, search: ChipSearch) -> Vec<Parameter> {
        let mut schema = Schema::new([("search", search.name())]);
        declare(problem, &mut schema);
        schema.list().into()
    }

    /// Every value by name.
    pub fn named(&self) -> Map<String, Value> {
        fields(self)
    }

    /// Sets one parameter from its text. The others stay as they are, but those that have
    /// their defaults follow `search`.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), RuleError> {
        let search = texts(&self.parameters).filter(|(name, _)| name == "search");
        let usual = Vec::from_iter(texts(&Self::with(
            self.problem,
            search.collect::<Vec<_>>(),
        )?));
        let is_chosen = |held: &(String, String)| held.0 == "search" || !usual.contains(held);
        let held = texts(self).filter(|held| held.1 != "null" && is_chosen(held));
        *self = Self::with(self.problem, held.chain([(name.into(), text.into())]))?;
        Ok(())
    }
}

impl RuleParameters {
    /// The defaults for a kind of problem.
    pub fn new(problem: Kind) -> Self {
        Settings::new(problem).parameters
    }

    /// Checks every range, for a kind of problem.
    pub fn check(&self, problem: Kind) -> Result<(), RuleError> {
        Settings::with(problem, texts(self)).map(drop)
    }
}

fn fields(value: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("a struct of numbers and names is a JSON object"),
    }
}

/// The fields of a struct, as overrides.
pub(super) fn texts<T: Serialize>(value: &T) -> impl Iterator<Item = (String, String)> + use<T> {
    fields(value).into_iter().map(|(name, value)| match value {
        Value::String(text) => (name, text),
        value => (name, value.to_string()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_set_by_name() {
        let mut settings = Settings::new(Kind::Tsp);
        let overrides = [
            ("beta", "2"),
            ("q0", ".5"),
            ("elite", "off"),
            ("replacement", "age-probability"),
            ("entry-bits", "20"),
        ];
        for (name, value) in overrides {
            settings.set(name, value).unwrap();
        }
        let RuleParameters {
            beta, q0, wiring, ..
        } = settings.parameters;
        assert_eq!((beta, q0, wiring.elite), (2.0, 0.5, false));
        assert_eq!(wiring.replacement, Replacement::AgeProbability);
        assert_eq!(settings.sizing.entry_bits, Some(20));
    }

    #[test]
    fn every_setting_is_described() {
        let mut described: Vec<_> = Settings::schema(Kind::Tsp)
            .iter()
            .map(|at| at.name)
            .collect();
        described.sort_unstable();
        // The parameters of a search are named only where they differ from 0.
        let tours = Settings::with(Kind::Tsp, [("search", "3-opt"), ("grid_bits", "9")]);
        let mut every = tours.unwrap().named();
        every.extend(
            Settings::with(Kind::Qap, [("search", "tabu")])
                .unwrap()
                .named(),
        );
        assert!(every.keys().eq(described));
    }

    #[test]
    fn mistakes_say_what_is_valid() {
        let refusal = |name, value| {
            let refused = Settings::new(Kind::Tsp).set(name, value);
            refused.unwrap_err().to_string()
        };
        assert!(refusal("antz", "3").starts_with("there is no parameter `antz`"));
        for (name, value) in [
            ("members", "9"),
            ("ants", "-1"),
            ("beta", "nan"),
            ("replacement", "x"),
        ] {
            let message = refusal(name, value);
            assert!(message.starts_with(&format!("{name} cannot be `{value}`")));
            assert!(message.contains("whole, 1 to 8") && message.contains("age, quality"));
        }
    }

    #[test]
    fn a_parameter_that_does_not_apply_keeps_its_default() {
        let with = |value| Settings::with(Kind::Qap, [("beta", value)]);
        assert_eq!(with("0"), Ok(Settings::new(Kind::Qap)));
        assert!(
            with("2")
                .unwrap_err()
                .to_string()
                .starts_with("beta is a parameter of tours")
        );
    }
}
