//! `--from` and `--to`.

use anyhow::{Context, bail};
use paco_opt::problem::Problem;

/// The options that fix a path's ends.
#[derive(clap::Args)]
pub struct Ends {
    /// An open path that starts at this city, given by name or number
    #[arg(long, value_name = "CITY")]
    pub from: Option<String>,
    /// An open path that ends at this city; with the same --from, a closed tour from there
    #[arg(long, value_name = "CITY")]
    pub to: Option<String>,
}

impl Ends {
    /// Whether either option was given.
    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.to.is_some()
    }

    /// The problem with these ends, if any were given.
    pub fn apply(&self, problem: Problem) -> anyhow::Result<Problem> {
        let tsp = match problem {
            _ if !self.is_given() => return Ok(problem),
            Problem::Qap(qap) => {
                bail!("--from and --to are for tours, and {} is a QAP", qap.name())
            }
            Problem::Tsp(tsp) => tsp,
        };
        let city = |name: &Option<String>| name.as_deref().map(|name| tsp.city(name)).transpose();
        let from = city(&self.from).context("--from")?;
        let to = city(&self.to).context("--to")?;
        Ok(tsp.with_ends(from, to).context("--from and --to")?.into())
    }
}
