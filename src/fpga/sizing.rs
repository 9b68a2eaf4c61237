//! The engine for a board: the fastest that fits, the cheapest of equal ones, and why.

use super::fill::{DOUBT, Fill, WHOLE};
use super::{Board, Clock, Error, Plan};
use crate::rule::{Architecture, Build, MAX_LANES, RING_STAGES};

/// In larger clusters the lanes wait for their tables: on kroA100, 12 lanes decide in 85% of their
/// cycles with 4 in a cluster, and in 75% with 12.
const MAX_SHARE: u32 = 5;

/// Engines count as equally fast if their cycles differ by no more than this share.
const EQUAL: f64 = 0.02;
/// A larger cluster waits a little more, so it is taken only if it saves this share of the logic.
const WORTH_SHARING: f64 = 0.1;
/// The iterations that are open at once.
const BANKS: u32 = 2;

/// What [`Request::fit`] may choose. None of it changes a result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FreeParameters {
    /// [`Build::lanes`].
    pub lanes: bool,
    /// [`Build::share`], from the given one upwards.
    pub share: bool,
    /// [`Build::visited_word`].
    pub visited_word: bool,
}

/// An engine that is still to be sized for a board.
#[derive(Debug, Clone, Copy)]
pub struct Request {
    /// All that is not free.
    pub build: Build,
    /// The least number of lanes in a cluster, which `build` cannot tell if it has fewer lanes.
    pub share: u32,
    /// The ants of an iteration, which are the work that there is for lanes.
    pub ants: u32,
    /// What may be chosen.
    pub free: FreeParameters,
}

impl Request {
    /// The fastest engine that is likely to fit `board`, and of equally fast ones the cheapest.
    pub fn fit(&self, board: &Board, clock: Clock) -> Result<Plan, Error> {
        let plan = self.closest(board, clock)?;
        let Some(excess) = plan.refusal() else {
            return Ok(plan);
        };
        let others = self.other_boards(plan.build.lanes, board, clock)?;
        let others = match others.is_empty() {
            true => String::new(),
            false => format!("; as it is, it fits {}", others.join(" or ")),
        };
        Err(Error::DoesNotFit(format!(
            "an engine for {} does not fit {}: it needs about {excess}{}{others}",
            plan.build,
            board.name,
            plan.advice()
        )))
    }

    /// What [`fit`](Self::fit) has chosen in `plan` and why, and what would give more lanes.
    pub fn explain(&self, plan: &Plan) -> Result<Vec<String>, Error> {
        let Build {
            lanes,
            share,
            visited_word,
            ..
        } = plan.build;
        let mut notes = Vec::new();
        if self.free.lanes {
            notes.push(format!("lanes={lanes}: {}", self.why_no_more(plan)?));
        } else if lanes > self.busy_lanes() && self.build.architecture() != Architecture::ThreeOpt {
            let (ants, busy) = (self.ants, self.busy_lanes());
            notes.push(format!(
                "lanes={lanes} needs more ants: ants={ants} keeps only {busy} busy"
            ));
        }
        if self.build.architecture() != Architecture::Tsp {
            return Ok(notes);
        }
        if self.free.share && share > self.share {
            notes.push(format!(
                "share={share}: fewer copies of the tables save room, and lanes wait a little more"
            ));
        }
        if self.free.visited_word && visited_word {
            notes.push("visited_word=true: it saves RAM, and costs no cycle".into());
        }
        Ok(notes)
    }

    fn why_no_more(&self, plan: &Plan) -> Result<String, Error> {
        let Plan {
            board,
            clock,
            build,
            ..
        } = plan;
        let (ants, more) = (self.ants, build.lanes + 1);
        if more > MAX_LANES {
            return Ok("no engine has more".into());
        }
        let larger = self.form(more, board, *clock, plan.fill())?;
        if !larger.is_within(plan.fill()) {
            let mut ways = self.reductions(more, plan)?;
            let boards = self.other_boards(more, board, *clock)?;
            ways.extend((!boards.is_empty()).then(|| format!("on {}", boards.join(" or "))));
            let ways = match ways.is_empty() || more > self.busy_lanes() {
                true => String::new(),
                false => format!("; they would fit {}", ways.join(", or ")),
            };
            let excess = larger.excess(plan.fill());
            return Ok(format!("{more} would need about {excess}{ways}"));
        }
        Ok(if more <= self.busy_lanes() {
            format!("{more} would fit, and with ants={ants} be hardly faster")
        } else if build.architecture() == Architecture::ThreeOpt && build.lanes == self.share {
            "they fill one ring; more would fit, with --lanes and as many ants".into()
        } else {
            let most = self.most_that_fit(build.lanes, MAX_LANES, plan)?;
            let needed = (ants..).find(|&ants| Self { ants, ..*self }.lanes_with_ants() >= most);
            let needed = needed.expect("more ants keep more lanes busy");
            format!("ants={ants} keeps no more busy; {most} would fit, and need ants={needed}")
        })
    }

    /// The settings, each alone, with which so many lanes would fit the board of `plan`.
    fn reductions(&self, lanes: u32, plan: &Plan) -> Result<Vec<String>, Error> {
        type Field = fn(&mut Build) -> &mut u32;
        let fields: [(&str, Field); 4] = [
            ("depth", |build| &mut build.wiring.depth),
            ("neighbours", |build| &mut build.wiring.neighbours),
            ("entry_bits", |build| &mut build.entry_bits),
            ("a size of ", |build| &mut build.size),
        ];
        let mut ways = Vec::new();
        for (name, field) in fields {
            let mut smaller = *self;
            let value = *field(&mut smaller.build) / 2;
            *field(&mut smaller.build) = value;
            let build = &mut smaller.build;
            build.wiring.depth = build.wiring.depth.min(build.size.saturating_sub(1));
            let is_engine = Build { share: 1, ..*build }.check().is_ok();
            if value > 1 && is_engine && smaller.holds(lanes, &plan.board, plan.clock)? {
                let sign = if name.ends_with(' ') { "" } else { "=" };
                ways.push(format!("with {name}{sign}{value}"));
            }
        }
        Ok(ways)
    }

    /// The built-in boards, other than this one, on which so many lanes are likely to route.
    fn other_boards(&self, lanes: u32, board: &Board, clock: Clock) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        for other in Board::built_in().filter(|other| other.name != board.name) {
            if self.holds(lanes, &other, clock)? {
                names.push(other.name);
            }
        }
        Ok(names)
    }

    /// The engine that [`fit`](Self::fit) takes, or else the one that comes closest to fitting.
    fn closest(&self, board: &Board, clock: Clock) -> Result<Plan, Error> {
        Build {
            share: 1,
            ..self.build
        }
        .check()?;
        let least = if self.free.lanes { 1 } else { self.build.lanes };
        let first = Plan::new(self.variants(least)[0], board, clock)?;
        let fill = first.fill();
        let plan = self.form(least, board, clock, fill)?;
        if !plan.is_within(fill) {
            let whole = self.form(least, board, clock, WHOLE)?;
            return Ok(if whole.is_within(DOUBT) { whole } else { plan });
        } else if !self.free.lanes {
            return Ok(plan);
        }
        let most = self.most_that_fit(1, self.busy_lanes(), &plan)?;
        let equal = (1..most).find(|&lanes| self.is_as_fast(lanes, most));
        self.form(equal.unwrap_or(most), board, clock, fill)
    }

    /// The most lanes, up to `limit`, that fit the board of `plan`, where `fitting` are known to.
    fn most_that_fit(&self, mut fitting: u32, limit: u32, plan: &Plan) -> Result<u32, Error> {
        let mut too_many = limit + 1;
        while fitting + 1 < too_many {
            let lanes = (2 * fitting).min(fitting.midpoint(too_many));
            match self.holds(lanes, &plan.board, plan.clock)? {
                true => fitting = lanes,
                false => too_many = lanes,
            }
        }
        Ok(fitting)
    }

    /// Whether so many lanes, in any form, are likely to route on `board`.
    fn holds(&self, lanes: u32, board: &Board, clock: Clock) -> Result<bool, Error> {
        for build in self.variants(lanes).into_iter().rev() {
            let plan = Plan::new(build, board, clock)?;
            if plan.is_within(plan.fill()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The best form of so many lanes within `fill`, or else the one that exceeds it least.
    fn form(&self, lanes: u32, board: &Board, clock: Clock, fill: Fill) -> Result<Plan, Error> {
        let is_better = |plan: &Plan, best: &Plan| {
            let [load, best_load] = [plan, best].map(|plan| plan.load(fill).max(1.0));
            let [cells, best_cells] = [plan, best].map(|plan| plan.estimate.logic_cells as f64);
            let is_as_fast = plan.build.share == best.build.share;
            let saving = if is_as_fast { 0.0 } else { WORTH_SHARING };
            (load, cells) < (best_load, best_cells * (1.0 - saving))
        };
        let mut best: Option<Plan> = None;
        for build in self.variants(lanes) {
            let plan = Plan::new(build, board, clock)?;
            best = best.filter(|best| !is_better(&plan, best)).or(Some(plan));
        }
        Ok(best.expect("a build is a variant of itself"))
    }

    /// The most lanes that are worth having.
    fn busy_lanes(&self) -> u32 {
        let lanes = self.lanes_with_ants().clamp(1, MAX_LANES);
        match self.build.architecture() {
            // A second ring costs as much as several lanes, so it is left to the user.
            Architecture::ThreeOpt => lanes.min(self.share.max(1)),
            _ => lanes,
        }
    }

    /// The lanes that the ants keep busy.
    fn lanes_with_ants(&self) -> u32 {
        match self.build.architecture() {
            // Then one round of every ring is a whole iteration, and the shell sets the pace.
            Architecture::Tsp => self.ants.div_ceil(RING_STAGES),
            Architecture::ThreeOpt | Architecture::Qap | Architecture::Tabu => BANKS * self.ants,
        }
    }

    /// Whether `fewer` lanes lose next to no speed against `more`, and far less than they save.
    fn is_as_fast(&self, fewer: u32, more: u32) -> bool {
        let loss = self.rounds(fewer) / self.rounds(more) - 1.0;
        loss <= EQUAL.min(0.5 * f64::from(more - fewer) / f64::from(more))
    }

    /// The time of an iteration, in that of one solution.
    fn rounds(&self, lanes: u32) -> f64 {
        let ants = f64::from(self.ants) / f64::from(lanes);
        if self.build.architecture() != Architecture::Tsp {
            return ants;
        }
        // A lane with a few more ants than places needs three rounds for two iterations. The line
        // is fitted to the simulator's cycles for 12 to 15 lanes and 192 ants.
        match ants / f64::from(RING_STAGES) {
            rounds if rounds > 1.0 => rounds.max(1.1 + 0.3 * rounds),
            _ => 1.0,
        }
    }

    /// The forms of an engine with these lanes, the fastest first: a smaller cluster waits less for its
    /// tables.
    fn variants(&self, lanes: u32) -> Vec<Build> {
        let (build, share, free) = (
            Build {
                lanes,
                ..self.build
            },
            self.share,
            self.free,
        );
        let is_tsp = build.architecture() == Architecture::Tsp;
        let most_clusters = build.lanes.div_ceil(share.max(1));
        let mut shares: Vec<u32> = match free.share && is_tsp {
            true => (build.lanes.div_ceil(share.max(MAX_SHARE))..=most_clusters)
                .rev()
                .map(|n| build.lanes.div_ceil(n))
                .collect(),
            false => vec![share.min(build.lanes)],
        };
        shares.dedup();
        let words: &[bool] = match free.visited_word && is_tsp {
            true => &[false, true],
            false => &[build.visited_word],
        };
        let forms = shares.into_iter().flat_map(|share| {
            (words.iter()).map(move |&visited_word| Build {
                share,
                visited_word,
                ..build
            })
        });
        forms.collect()
    }
}
