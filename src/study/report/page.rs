//! `report.html`: one file, with no script and nothing to fetch.

use super::Figure;
use super::data::Group;
use super::table::{Table, html};
use crate::study::manifest::Analysis;

const STYLE: &str = include_str!("page.css");

/// Whether a file that begins with these bytes is one that [`html_page`] made.
pub(super) fn is_ours(start: &str) -> bool {
    start.contains("each a row of <code>results.csv</code>. Reported by paco")
}

/// `series` names the files of curves and fronts, and `figures` has a list for each group.
pub(super) fn html_page(
    analysis: &Analysis,
    finished: usize,
    cautions: &[String],
    tables: &[Table],
    series: &[String],
    groups: &[Group],
    figures: &[Vec<Figure>],
) -> String {
    let mut sections = Vec::new();
    for table in tables {
        let (name, note) = (&table.name, html(&table.note));
        let files = format!("<code>tables/{name}.csv</code> <code>.tex</code>");
        let body = format!("<p>{note} {files}</p>\n{}", table.html());
        sections.push((name.clone(), html(&table.title), body));
    }
    if !series.is_empty() {
        let item = |name: &String| format!("<li><code>{name}</code></li>\n");
        let body = format!(
            "<p>Each run's improvements, or its front, to plot in a program of your own.</p>\n\
             <ul>\n{}</ul>\n",
            String::from_iter(series.iter().map(item))
        );
        sections.push(("series".into(), "Curves and fronts as CSV".into(), body));
    }
    for (group, figures) in groups.iter().zip(figures).filter(|at| !at.1.is_empty()) {
        let figure = |Figure { name, note, svg }: &Figure| {
            let caption = format!("{} <code>figures/{name}.svg</code>", html(note));
            format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>\n")
        };
        let body = String::from_iter(figures.iter().map(figure));
        let body = format!("<div class=figures>\n{body}</div>\n");
        sections.push((
            format!("problem{}", group.number),
            html(&group.subject.label),
            body,
        ));
    }
    let link = |(id, title, _): &(_, _, _)| format!("<a href=\"#{id}\">{title}</a>\n");
    let section = |(id, title, body): &(_, _, _)| format!("<h2 id=\"{id}\">{title}</h2>\n{body}");
    let caution = |text: &String| format!("<p class=warning>{}</p>\n", html(text));
    let warning = String::from_iter(cautions.iter().map(caution));
    format!(
        "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <h1>{title}</h1>\n<p>{about}</p>\n\
         <p>{finished} runs, each a row of <code>results.csv</code>. Reported by paco {version}.</p>\n\
         {warning}<nav>\n{links}</nav>\n{sections}</body>\n</html>\n",
        title = html(&analysis.title),
        about = html(&analysis.about),
        version = env!("CARGO_PKG_VERSION"),
        links = String::from_iter(sections.iter().map(link)),
        sections = String::from_iter(sections.iter().map(section)),
    )
}
