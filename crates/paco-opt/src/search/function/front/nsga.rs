//! The control: NSGA-II (Angus 7.2), as usual or as the thesis words it.

use libm::pow;
use rand::RngExt;

use crate::problem::function::Variable;
use crate::search::front::{Selection, Survivors, Watched};
use crate::search::function::sampling::gaussian;
use crate::search::function::{Built, Points, Recipe};
use crate::search::{Colony, Context, Random};

pub(super) fn make(recipe: &mut Recipe) -> Built {
    let members = recipe.members(100, 2)?;
    let ants = recipe.ants(members)?;
    let each = (1.0 / recipe.space.variables().len() as f64).min(0.5);
    let kinds = [("sbx", false), ("uniform", true)];
    let about = "simulated binary crossover, or each variable from either parent";
    let is_uniform = (recipe.parameters).choice("recombination", "sbx", kinds, about);
    let kinds = [
        ("cuboid", Selection::CrowdingDistance),
        ("nearest", Selection::NearestNeighbour),
    ];
    let about = "the usual crowding distance, or the distance to the nearest neighbour";
    let selection = recipe.parameters.choice("crowding", "cuboid", kinds, about);
    let unused = is_uniform.then_some("a parameter of recombination=sbx");
    let crossover_index = recipe.parameters.fixed_if(unused, |parameters| {
        let about = "higher keeps a child nearer its parents";
        parameters.real("crossover_index", 15.0, 0.0..=1e3, about)
    });
    let mut real =
        |name, default, most, about| recipe.parameters.real(name, default, 0.0..=most, about);
    let breeding = Breeding {
        crossover: real("crossover", 0.9, 1.0, "the chance that parents are crossed"),
        crossover_index: (!is_uniform).then_some(crossover_index),
        mutation: real("mutation", each, 1.0, "the chance that a variable mutates"),
        mutation_index: real(
            "mutation_index",
            20.0,
            1e3,
            "higher makes polynomial mutations smaller",
        ),
        deviation: real(
            "deviation",
            0.0,
            1.0,
            "above 0, Gaussian mutations of this share of the range",
        ),
    };
    let construct =
        move |context: &Context<Points>, parents: &Survivors<Points>, random: &mut Random| {
            breeding.child(context.space, parents, random)
        };
    let population = Survivors::new(members, members, selection);
    let colony = Colony::new(ants, construct, population);
    Ok(Watched::boxed(Box::new(colony)))
}

struct Breeding {
    crossover: f64,
    /// Of simulated binary crossover. Without it, crossover is uniform.
    crossover_index: Option<f64>,
    mutation: f64,
    mutation_index: f64,
    deviation: f64,
}

impl Breeding {
    fn child(&self, space: &Points, parents: &Survivors<Points>, random: &mut Random) -> Vec<f64> {
        let mut child = parents.tournament(2, random).solution.clone();
        let mate = &parents.tournament(2, random).solution;
        let is_crossed = random.random_bool(self.crossover);
        for ((gene, &other), variable) in child.iter_mut().zip(mate).zip(space.variables()) {
            if is_crossed && random.random() && *gene != other {
                *gene = (self.crossover_index).map_or(other, |index| {
                    Self::crossed(index, variable, *gene, other, random)
                });
            }
            if random.random_bool(self.mutation) && variable.range() > 0.0 {
                *gene = self.mutated(variable, *gene, random);
            }
        }
        child
    }

    /// Near one parent or the other, by a spread that is cut off at the bounds.
    fn crossed(index: f64, variable: &Variable, a: f64, b: f64, random: &mut Random) -> f64 {
        let bound = if random.random() {
            variable.low
        } else {
            variable.high
        };
        let (middle, power) = (a.midpoint(b), index + 1.0);
        let half = ((a - b) / 2.0).copysign(bound - middle);
        let mass = random.random::<f64>() * (2.0 - pow((bound - middle) / half, -power));
        let spread = if mass <= 1.0 {
            mass
        } else {
            1.0 / (2.0 - mass)
        };
        variable.nearest(middle + half * pow(spread, 1.0 / power))
    }

    fn mutated(&self, variable: &Variable, gene: f64, random: &mut Random) -> f64 {
        if self.deviation > 0.0 {
            return gaussian(variable, gene, self.deviation * variable.range(), random);
        }
        let (share, power) = (variable.share(gene), self.mutation_index + 1.0);
        let (sign, behind) = if random.random() {
            (1.0, share)
        } else {
            (-1.0, 1.0 - share)
        };
        let draw = random.random::<f64>();
        let step = 1.0 - pow(draw + (1.0 - draw) * pow(behind, power), 1.0 / power);
        variable.at(share + sign * step)
    }
}
