//! `-o table` and `-o wide`.

use comfy_table::{Table, presets};

use super::{Report, Summary, entry};
use crate::model::text::{count, printable};

pub fn render(report: &Report, wide: bool) -> String {
    let mut sections: Vec<String> = report.findings.iter().map(|finding| entry::render(finding, wide)).collect();
    sections.push(summary(&report.summary));
    sections.join("\n")
}

fn summary(summary: &Summary) -> String {
    let tallies = [(summary.errors, "error"), (summary.warnings, "warning"), (summary.notes, "note")];
    let found: Vec<String> = tallies.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
    let found = if found.is_empty() { "no findings".to_owned() } else { found.join(", ") };
    let caveat = if summary.complete { "" } else { " (incomplete)" };
    format!("Checked {}: {found}{caveat}.\n", printable(&summary.looked_at))
}

/// Aligned columns without borders, as kubectl prints them.
pub fn columns(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.map(|row| row.iter().map(|cell| printable(cell).into_owned()).collect::<Vec<_>>()));
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    table.trim_fmt() + "\n"
}
