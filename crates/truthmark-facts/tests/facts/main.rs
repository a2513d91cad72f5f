//! The facts of sample files in every language.

mod commands;
mod fingerprints;
mod limits;
mod manifests;
mod samples;
mod settings;
mod surfaces;
mod values;
mod words;

/// Each fixture's file name and text.
fn fixtures() -> Vec<(String, String)> {
    files_in("fixtures")
}

fn files_in(folder: &str) -> Vec<(String, String)> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/facts").join(folder);
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let entry = entry.unwrap();
        let text = std::fs::read_to_string(entry.path()).unwrap().replace("\r\n", "\n");
        (entry.file_name().into_string().unwrap(), text)
    };
    let mut fixtures: Vec<_> = std::fs::read_dir(folder).unwrap().map(read).collect();
    fixtures.sort();
    fixtures
}
