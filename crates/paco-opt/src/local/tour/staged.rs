//! The search of whole tours: first the order of any clusters, and then the cities.
//!
//! Its lists take seconds to build for a large tour. They are built for the first tour that is
//! searched, where the caller can stop that.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Editor, editor};
use crate::local::{Clusters, Method, Near, Search, Stop};
use crate::problem::Tsp;

#[derive(Clone)]
pub(in crate::local) struct Staged {
    tsp: Tsp,
    method: Method,
    /// What the first thread has built, for the others to copy.
    shared: Arc<Mutex<Option<Stages>>>,
    own: Option<Stages>,
}

struct Stages {
    coarse: Option<(Arc<Clusters>, Box<Staged>)>,
    fine: Box<dyn Editor>,
}

impl Clone for Stages {
    fn clone(&self) -> Self {
        Self {
            coarse: self.coarse.clone(),
            fine: self.fine.twin(),
        }
    }
}

impl Stages {
    fn new(tsp: &Tsp, method: Method, stop: Stop) -> Option<Self> {
        let near = Near::new(tsp);
        let coarse = Clusters::find(tsp, &near, stop).map(|clusters| {
            let search = Staged::new(&clusters.coarse, method);
            (Arc::new(clusters), Box::new(search))
        });
        let fine = editor(tsp, &near, method, stop)?;
        // The search for clusters may have been cut short.
        (!stop()).then_some(Self { coarse, fine })
    }
}

impl Staged {
    pub fn new(tsp: &Tsp, method: Method) -> Self {
        Self {
            tsp: tsp.clone(),
            method,
            shared: Arc::default(),
            own: None,
        }
    }
}

impl Search for Staged {
    fn fork(&self) -> Box<dyn Search> {
        Box::new(self.clone())
    }

    fn improve(&mut self, tour: &mut [u32], stop: Stop) {
        let tsp = &self.tsp;
        if self.own.is_none() {
            let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
            if shared.is_none() && !stop() {
                *shared = Stages::new(tsp, self.method, stop);
            }
            self.own.clone_from(&shared);
        }
        let Some(Stages { coarse, fine }) = &mut self.own else {
            return;
        };
        if let Some((clusters, search)) = coarse {
            let mut order = clusters.order(tour);
            search.improve(&mut order, stop);
            let mut arranged = clusters.arrange(tour, &order);
            let standing = |tour: &[u32]| {
                (
                    tsp.unchecked_violations(tour).count(),
                    tsp.unchecked_cost(tour),
                )
            };
            if standing(&arranged) < standing(tour) {
                let first = arranged.iter().position(|&city| city == tour[0]);
                arranged.rotate_left(first.filter(|_| !tsp.is_open()).unwrap_or(0));
                tour.copy_from_slice(&arranged);
            }
        }
        fine.improve(tour, stop);
    }
}
