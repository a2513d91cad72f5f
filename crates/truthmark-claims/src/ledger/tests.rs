use proptest::prelude::*;
use truthmark_docs::pins::{Quote, Set};

use super::*;

fn pin() -> impl Strategy<Value = Pin> {
    let text = "[a-z<=>|#é]([a-z <=>|]{0,8}[a-z|])?";
    let path = || "[a-z]{1,4}( [a-z])?".prop_map(|path| RepoPath::known(&path));
    let line = "[ \t]{0,2}(by x|claim y|<<<<<<< a|=======|\\| z)";
    prop_oneof![
        (path(), prop::collection::vec(line, 1..4), 0..3_usize).prop_map(
            |(path, lines, copies)| { Pin::Quote(Quote { path, text: lines.join("\n"), copies }) }
        ),
        path().prop_map(Pin::Exists),
        path().prop_map(Pin::Missing),
        text.prop_map(Pin::Absent),
        (text, prop::option::of(text), prop::collection::btree_set(text, 1..4)).prop_map(
            |(glob, pattern, members)| Pin::Set(Set {
                glob,
                pattern,
                members: Vec::from_iter(members)
            })
        ),
    ]
}

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let twins = prop::sample::select(vec![Twins::None, Twins::InOtherDocs, Twins::InThisDoc]);
    let verdict = prop::sample::select(Judgement::ALL.to_vec());
    let parts = (twins, verdict, "(why [a-z])?", prop::collection::vec(pin(), 1..4));
    prop::collection::btree_map(any::<(u64, u32)>(), parts, 1..5).prop_map(|entries| {
        let entry = |((words, context), (twins, verdict, why, evidence))| {
            let (key, label, by) = (Key { words, context }, "A claim".into(), "a judge".into());
            Entry { key, label, twins, verdict, why, evidence, by }
        };
        entries.into_iter().map(entry).collect()
    })
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(100))]

    #[test]
    fn what_is_written_is_read_back_however_it_was_saved(entries in entries()) {
        let text = render(&entries);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for saved in [&text, &windows, &text.replace('\n', " \n\n"), text.trim_end()] {
            let file = File::decode(saved.as_bytes().to_vec());
            prop_assert_eq!((&file.entries, file.flaw, file.is_in_conflict), (&entries, None, false));
        }
    }

    #[test]
    fn a_file_that_is_cut_short_never_has_an_entry_with_less_evidence(
        entries in entries(),
        cut in any::<prop::sample::Index>(),
    ) {
        let bytes = render(&entries).into_bytes();
        let file = File::decode(bytes[..cut.index(bytes.len())].to_vec());
        for (read, written) in file.entries.iter().zip(&entries) {
            prop_assert_eq!(&read.evidence, &written.evidence);
        }
    }

    #[test]
    fn a_bad_line_is_named_and_loses_at_most_its_own_entry(
        entries in entries(),
        place in any::<prop::sample::Index>(),
    ) {
        let text = render(&entries);
        let mut lines: Vec<_> = text.lines().collect();
        let place = 1 + place.index(lines.len());
        lines.insert(place, "a stray line");
        let file = read::parse(&lines.join("\n"));
        prop_assert!(matches!(file.flaw, Some(Flaw::Line(line, _)) if line == place + 1));
        prop_assert!(file.entries.len() + 1 >= entries.len());
        prop_assert!(file.entries.iter().all(|entry| entries.contains(entry)));
    }
}
