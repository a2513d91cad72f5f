//! Cuts long text and patches to size.

/// About `limit` bytes from the two ends of `text`, with a note of what is left out.
pub fn excerpt(text: &str, limit: usize) -> String {
    let text = text.trim_end();
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(limit / 2);
    let tail = text.ceil_char_boundary(text.len() - limit / 2);
    format!("{}\n[{} bytes left out]\n{}", &text[..head], tail - head, &text[tail..])
}

/// A patch of about `limit` bytes. Files share the room, so a large one hides no other.
pub fn patch_excerpt(patch: &str, limit: usize) -> String {
    const HEADER: &str = "\ndiff --git ";
    let files: Vec<_> = patch.split(HEADER).collect();
    let mut sizes: Vec<_> = files.iter().map(|file| file.len()).collect();
    sizes.sort_unstable();
    let (mut room, mut share) = (limit, limit);
    for (done, size) in sizes.iter().enumerate() {
        share = room / (sizes.len() - done);
        if *size > share {
            break;
        }
        room -= size;
    }
    let cut: Vec<_> = files.iter().map(|file| excerpt(file, share.max(200))).collect();
    excerpt(&cut.join(HEADER), limit * 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_hides_no_other() {
        let file = |name, lines| format!("diff --git {name}\n{}", "+é\n".repeat(lines));
        let cut = patch_excerpt(&[file("a", 9000), file("b", 3), file("c", 9000)].concat(), 2000);
        assert!(cut.contains(&file("b", 3)) && cut.len() < 2200, "{cut}");
    }
}
