//! A page of annotated source, in one file that loads nothing else and runs no script.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use skribe_probe::SourceText;

use crate::text::OneLine;

pub(crate) struct Page<'a> {
    pub title: &'a str,
    pub columns: &'a [&'a str],
    pub total: Vec<Figure>,
    /// What each tone means.
    pub legend: [&'a str; 3],
    pub files: Vec<AnnotatedFile<'a>>,
}

pub(crate) struct AnnotatedFile<'a> {
    pub source: &'a SourceText,
    pub figures: Vec<Figure>,
    /// By line.
    pub annotations: BTreeMap<usize, Annotation>,
}

/// A cell of the summary, with a bar if it is a share.
pub(crate) struct Figure {
    pub text: String,
    pub percent: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Annotation {
    pub tone: Option<Tone>,
    /// Stands beside the line's number.
    pub margin: String,
    /// Stand under the line.
    pub notes: Vec<Markup>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Mixed,
    Bad,
}

impl Tone {
    /// The bounds are those of Forge's coverage table.
    pub(crate) fn of(percent: f64) -> Self {
        match percent {
            ..50.0 => Self::Bad,
            ..75.0 => Self::Mixed,
            _ => Self::Good,
        }
    }

    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Mixed => "mixed",
            Self::Bad => "bad",
        }
    }
}

impl Page<'_> {
    pub(crate) fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 #top { (self.title) }
                    (self.summary())
                    p .legend {
                        @for (tone, meaning) in [Tone::Good, Tone::Mixed, Tone::Bad].iter().zip(self.legend) {
                            span class=(tone.class()) { (meaning) }
                        }
                    }
                    @for (number, file) in self.files.iter().enumerate() { (file.section(number)) }
                }
            }
        };
        page.into_string()
    }

    fn summary(&self) -> Markup {
        html! {
            table .summary {
                thead { tr { th { "File" } @for column in self.columns { th { (column) } } } }
                tbody {
                    @for (number, file) in self.files.iter().enumerate() {
                        tr { th { a href={ "#f" (number) } { (OneLine(&file.source.name())) } } (cells(&file.figures)) }
                    }
                }
                tfoot { tr { th { "Total" } (cells(&self.total)) } }
            }
        }
    }
}

fn cells(figures: &[Figure]) -> Markup {
    html! {
        @for Figure { text, percent } in figures {
            td {
                (text)
                @if let Some(percent) = percent {
                    div .bar .(Tone::of(*percent).class()) { div style=(format!("width:{percent:.0}%")) {} }
                }
            }
        }
    }
}

impl AnnotatedFile<'_> {
    fn section(&self, file: usize) -> Markup {
        let plain = Annotation::default();
        html! {
            section id={ "f" (file) } {
                h2 { (OneLine(&self.source.name())) a href="#top" { "All files" } }
                table .source {
                    @for (line, text) in (1..).zip(self.source.text.lines()) {
                        @let Annotation { tone, margin, notes } = self.annotations.get(&line).unwrap_or(&plain);
                        tr id={ "f" (file) "-" (line) } class=[tone.map(Tone::class)] {
                            th { a href={ "#f" (file) "-" (line) } { (line) } }
                            td .margin { (margin) }
                            td { code { (OneLine(text)) } @for note in notes { div .note { (note) } } }
                        }
                    }
                }
            }
        }
    }
}
