//! The manual's commands work, and its links lead somewhere.

use crate::pages;

#[cfg(unix)]
#[test]
fn every_page_works_and_prints_what_it_shows() {
    use rayon::prelude::*;

    let all = pages::all().into_par_iter();
    let blocks: usize = all.map(|page| pages::run(&page, false)).sum();
    assert!(blocks >= 40, "{blocks}");
}

#[test]
fn every_benchmark_that_a_page_names_exists() {
    let manifest = std::fs::read_to_string("Cargo.toml").unwrap();
    for page in pages::all() {
        let text = std::fs::read_to_string(&page).unwrap();
        let words = Vec::from_iter(text.split([' ', '\n', '`']));
        for pair in words.windows(2) {
            let exists = match *pair {
                ["--bench", "NAME"] => true,
                ["--bench", name] => manifest.contains(&format!("[[bench]]\nname = \"{name}\"")),
                ["python", path] if path.starts_with("benches/") => std::fs::exists(path).unwrap(),
                _ => true,
            };
            assert!(exists, "{}: {pair:?}", page.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let (readme, mut broken) = (std::fs::read_to_string("README.md").unwrap(), Vec::new());
    for page in pages::all().into_iter().chain(["CHANGELOG.md".into()]) {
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
