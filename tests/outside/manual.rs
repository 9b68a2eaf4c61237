//! Runs the pages of the manual that need outside tools.

use rayon::prelude::*;

use crate::pages;

#[test]
fn every_page_works_with_its_tools() {
    let all = pages::all().into_par_iter();
    let blocks: usize = all.map(|page| pages::run(&page, true)).sum();
    assert!(blocks >= 15, "{blocks}");
}
