//! Runs the commands of the README and the walk-throughs.

use crate::pages::run_page;

#[test]
fn the_readme_works() {
    assert!(run_page("README.md") >= 5);
}

#[test]
fn the_page_on_3_opt_works() {
    assert_eq!(run_page("docs/search.md"), 4);
}

#[test]
fn the_page_on_tabu_search_works() {
    assert_eq!(run_page("docs/tabu.md"), 4);
}

#[test]
fn the_pages_on_the_papers_and_on_allocation_work() {
    assert_eq!(
        ["docs/papers.md", "docs/allocation.md"].map(run_page),
        [3, 3]
    );
}

#[test]
fn the_researchers_walk_through_works() {
    assert!(run_page("docs/start-research.md") >= 6);
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let docs = std::fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|page| page.extension().is_some_and(|end| end == "md"));
    let (readme, mut broken) = (std::fs::read_to_string("README.md").unwrap(), Vec::new());
    for page in pages.chain(["README.md".into(), "CHANGELOG.md".into()]) {
        let text = std::fs::read_to_string(&page).unwrap();
        if page.starts_with("docs") && !readme.contains(&format!("({})", page.display())) {
            broken.push(format!("the README lacks {}", page.display()));
        }
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let headings = std::fs::read_to_string(&target).unwrap_or_default();
            let mut anchors = headings
                .lines()
                .filter(|line| line.starts_with('#'))
                .map(slug);
            if !target.exists() || !anchor.is_empty() && !anchors.any(|known| known == anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

fn slug(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
    let kept = words
        .chars()
        .filter(|c| c.is_alphanumeric() || " -_".contains(*c));
    kept.collect::<String>().replace(' ', "-")
}
