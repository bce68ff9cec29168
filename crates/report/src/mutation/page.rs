use itertools::Itertools;
use maud::{Markup, html};
use skribe_probe::{
    SourceText,
    mutation::{Fate, Mutant, Score},
};

use super::{COLUMNS, MutationReport, counts, explanation, score_of, share};
use crate::{
    page::{AnnotatedFile, Annotation, Figure, Page, Tone},
    text::{OneLine, counted, excerpt},
};

pub(super) fn html(report: &MutationReport<'_>) -> String {
    let page = Page {
        title: "Mutants",
        columns: &COLUMNS,
        total: figures(report.score()),
        legend: ["All killed", "Not reached", "Survivors"],
        files: report.files().map(annotate).collect(),
    };
    page.html()
}

fn figures(score: Score) -> Vec<Figure> {
    let counts = counts(score).map(|count| Figure { text: count.to_string(), percent: None });
    [Figure { text: share(score), percent: score.percent() }].into_iter().chain(counts).collect()
}

fn annotate<'a>((source, mutants): (&'a SourceText, &[(Mutant, Fate)])) -> AnnotatedFile<'a> {
    let lines = mutants.chunk_by(|(a, _), (b, _)| a.line() == b.line());
    let annotations = lines.map(|mutants| (mutants[0].0.line(), annotation(mutants))).collect();
    AnnotatedFile { source, figures: figures(score_of(mutants)), annotations }
}

/// Survivors are in the open, and the rest a click away.
fn annotation(mutants: &[(Mutant, Fate)]) -> Annotation {
    let score = score_of(mutants);
    let tones = [(score.survived, Tone::Bad), (score.uncovered, Tone::Mixed), (score.killed, Tone::Good)];
    let ordered = mutants.iter().sorted_by_key(|(mutant, _)| mutant.operator);
    let (survivors, others): (Vec<_>, Vec<_>) =
        ordered.partition(|(_, fate)| matches!(fate, Fate::Survived { .. }));
    let folded = (!others.is_empty()).then(|| {
        let noun = if survivors.is_empty() { "mutant" } else { "other mutant" };
        html! { details { summary { (counted(others.len(), noun)) } @for other in &others { div { (note(other)) } } } }
    });
    Annotation {
        tone: tones.into_iter().find(|(count, _)| *count > 0).map(|(_, tone)| tone),
        margin: format!("{}/{}", score.killed, score.judged()),
        notes: survivors.into_iter().map(note).chain(folded).collect(),
    }
}

fn note((mutant, fate): &(Mutant, Fate)) -> Markup {
    let (name, tone) = match fate {
        Fate::Killed(_) => ("killed", Some(Tone::Good)),
        Fate::Survived { .. } => ("survived", Some(Tone::Bad)),
        Fate::Uncovered => ("not reached", Some(Tone::Mixed)),
        Fate::Skipped => ("skipped", None),
        Fate::Invalid(_) => ("invalid", None),
    };
    let [old, new] = [mutant.source.get(mutant.range.clone()), &mutant.replacement].map(excerpt);
    let [before, after] = surroundings(mutant);
    html! {
        b class=(tone.map_or("plain", Tone::class)) { (name) }
        " " (mutant.operator.description()) ": "
        code {
            (OneLine(&before))
            del { (OneLine(&old)) }
            @if !new.is_empty() { "→" ins { (OneLine(&new)) } }
            (OneLine(&after))
        }
        @if let Some(explanation) = explanation(fate) { " (" (OneLine(&excerpt(&explanation))) ")" }
    }
}

/// The code on either side of a mutant that starts within its line, which tells one `+` from the next.
fn surroundings(Mutant { source, range, .. }: &Mutant) -> [String; 2] {
    const MOST_CHARACTERS: usize = 16;
    let lines = source.whole_lines(range);
    let (before, after) =
        (source.get(lines.start..range.start).trim_start(), source.get(range.end..lines.end));
    if before.is_empty() {
        return Default::default();
    }
    let (start, end) =
        (before.char_indices().nth_back(MOST_CHARACTERS), after.char_indices().nth(MOST_CHARACTERS));
    [
        start.map_or(before.to_owned(), |(at, _)| format!("…{}", &before[at..])),
        end.map_or(after.to_owned(), |(at, _)| format!("{}…", &after[..at])),
    ]
}
