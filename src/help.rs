//! The first page of help, with its commands under headings.

use clap::Command;

/// Each heading, and the first command under it.
const HEADINGS: [(&str, &str); 7] = [
    ("Starting", "example"),
    ("Platformer levels", "rank"),
    ("Security patrols", "patrol"),
    ("Running games", "game"),
    ("Experience", "analyse"),
    ("Research", "train"),
    ("For all of these", "test"),
];

/// clap itself has only one heading for all subcommands.
pub fn grouped(program: Command) -> Command {
    let styles = program.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let heading = |words: &str| format!("\n{header}{words}:{header:#}\n");
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for command in program.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        if let Some((words, _)) = HEADINGS.iter().find(|(_, first)| *first == name) {
            template += &heading(words);
        }
        template += &format!("  {literal}{name:11}{literal:#}  {about}\n");
    }
    template += &heading("Options");
    program.help_template(template + "{options}\n\n`seta COMMAND --help` says more of each.")
}
