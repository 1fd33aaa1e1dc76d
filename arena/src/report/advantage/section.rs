//! The findings of a study, grouped by section.

use crate::domain::study::{Finding, Section};

/// The findings of one section. There is at least one.
pub struct SectionFindings<'a> {
    pub section: Section,
    pub findings: &'a [Finding],
}

/// Splits findings that are in the order of their sections.
pub fn by_section(findings: &[Finding]) -> Vec<SectionFindings<'_>> {
    let groups = findings.chunk_by(|a, b| a.section == b.section);
    groups.map(|findings| SectionFindings { section: findings[0].section, findings }).collect()
}

impl SectionFindings<'_> {
    pub fn title(&self) -> &'static str {
        match self.section {
            Section::Skill => "By skill",
            Section::FirstTurns => "By first turn",
            Section::Variants => "By rules and board",
        }
    }

    /// Who played, and from which positions.
    pub fn description(&self) -> String {
        let Finding { bot, setup, .. } = &self.findings[0];
        match self.section {
            Section::Skill => {
                format!("Each bot against itself, at {setup}, from the start position.")
            }
            Section::FirstTurns => format!(
                "{bot} against itself, at {setup}, after each first turn. Pit 1 is next to the store."
            ),
            Section::Variants => format!("{bot} against itself, from the start position."),
        }
    }
}
