use std::collections::BTreeMap;

use maud::html;
use skribe_probe::coverage::{Coverage, FileCoverage, Ratios};

use super::{gaps, share};
use crate::{
    page::{AnnotatedFile, Annotation, Figure, Page, Tone},
    text::OneLine,
};

pub(super) fn html(coverage: &Coverage) -> String {
    let page = Page {
        title: "Coverage",
        columns: &["Lines", "Statements", "Branches", "Functions"],
        total: figures(coverage.ratios()),
        legend: ["Covered", "Partly covered", "Never run"],
        files: coverage.files.iter().map(annotate).collect(),
    };
    page.html()
}

fn figures(ratios: Ratios) -> Vec<Figure> {
    ratios
        .map(|ratio| Figure { text: share(ratio), percent: (ratio.total > 0).then(|| ratio.percent()) })
        .into()
}

fn annotate(file: &FileCoverage) -> AnnotatedFile<'_> {
    let functions = file.functions.iter().map(|function| (file.line_of(function), function.hits));
    let counted = functions.chain(file.lines()).map(|(line, hits)| {
        let tone = Some(if hits == 0 { Tone::Bad } else { Tone::Good });
        (line, Annotation { tone, margin: format!("{hits}×"), notes: Vec::new() })
    });
    let mut annotations: BTreeMap<_, _> = counted.collect();
    for (line, gap, code) in gaps(file) {
        if let Some(annotation) = annotations.get_mut(&line).filter(|it| it.tone != Some(Tone::Bad)) {
            annotation.tone = Some(Tone::Mixed);
            annotation.notes.push(html! { (gap) ": " code { (OneLine(&code)) } });
        }
    }
    AnnotatedFile { source: &file.source, figures: figures(file.ratios()), annotations }
}
