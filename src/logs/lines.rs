//! From a log's bytes, as they stream in, to clean lines of bounded length.

use std::borrow::Cow;
use std::io;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;

/// Of a longer line, this much of its start and of its end is kept.
const KEPT_AT_EACH_END: usize = 4096;

/// What takes a log's lines.
pub trait Reader: Default {
    fn read(&mut self, time: Option<Timestamp>, text: &str);
}

#[derive(Default)]
pub struct Lines<R> {
    reader: R,
    pending: Vec<u8>,
    /// A progress bar redraws itself after a carriage return, and only its first piece has a timestamp.
    is_within_line: bool,
    time: Option<Timestamp>,
    newlines: usize,
}

impl<R: Reader> Lines<R> {
    /// Also gives the number of lines, as the kubelet counts them.
    pub fn finish(mut self) -> (R, usize) {
        let unended = usize::from(self.is_within_line || !self.pending.is_empty());
        self.hand_over();
        (self.reader, self.newlines + unended)
    }

    fn keep(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() > 2 * KEPT_AT_EACH_END {
            self.pending.drain(KEPT_AT_EACH_END..self.pending.len() - KEPT_AT_EACH_END);
        }
    }

    fn hand_over(&mut self) {
        let decoded = String::from_utf8_lossy(&self.pending);
        let mut text = &*decoded;
        if !self.is_within_line {
            (self.time, text) = split_timestamp(text);
        }
        let text = without_controls(text);
        if !text.trim().is_empty() {
            self.reader.read(self.time, text.trim_end());
        }
        self.pending.clear();
    }
}

impl<R: Reader> io::Write for Lines<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            self.keep(&bytes[start..end]);
            self.hand_over();
            self.is_within_line = bytes[end] == b'\r';
            self.newlines += usize::from(!self.is_within_line);
            start = end + 1;
        }
        self.keep(&bytes[start..]);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Takes off what `kubectl logs` adds with `--prefix` and `--timestamps`.
fn split_timestamp(line: &str) -> (Option<Timestamp>, &str) {
    let line = line.strip_prefix("[pod/").and_then(|rest| rest.split_once("] ")).map_or(line, |(_, rest)| rest);
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    match first.parse() {
        Ok(time) => (Some(time), rest),
        Err(_) => (None, line),
    }
}

fn without_controls(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte.is_ascii_control()) {
        anstream::adapter::strip_str(text).to_string().replace('\t', "  ").into()
    } else {
        text.into()
    }
}

/// A line, less the marks that say which rank printed it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub time: Option<Timestamp>,
    pub rank: Option<u32>,
    /// PyTorch marked it, as it does an exception only if nothing caught it.
    pub is_marked_by_torch: bool,
    pub text: &'a str,
}

/// PyTorch's may be glued to a progress bar. The others are mpirun's, torchrun's `--tee` and Ray's.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let marks = [
        r"\[rank(?<torch>[0-9]+)\]: ?",
        r"^\[(?:[^\] ]*,)?(?<mpi>[0-9]+)\]<std(?:out|err)>: ?",
        r"^\[default[0-9]+\]:",
        r"^\([A-Za-z_.]+ pid=[^)]*\) ",
    ];
    Regex::new(&marks.join("|")).expect("the pattern is valid")
});

impl<'a> Line<'a> {
    pub fn new(time: Option<Timestamp>, text: &'a str) -> Self {
        let mut line = Self { time, rank: None, is_marked_by_torch: false, text };
        while MARK.is_match(line.text)
            && let Some(mark) = MARK.captures(line.text)
        {
            let rank = mark.name("torch").or(mark.name("mpi"));
            line.rank = rank.and_then(|rank| rank.as_str().parse().ok()).or(line.rank);
            line.is_marked_by_torch |= mark.name("torch").is_some();
            line.text = &line.text[mark.get_match().end()..];
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    impl Reader for Vec<(Option<i64>, String)> {
        fn read(&mut self, time: Option<Timestamp>, text: &str) {
            self.push((time.map(Timestamp::as_second), text.to_owned()));
        }
    }

    fn lines<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<(Option<i64>, String)> {
        let mut lines = Lines::default();
        chunks.into_iter().for_each(|chunk| lines.write_all(chunk).unwrap());
        lines.finish().0
    }

    #[test]
    fn bars_colours_and_stray_bytes_leave_plain_lines_with_their_times() {
        let log = b"1970-01-01T01:00:07.5+01:00 1%\r2%\x1b[31mError\x1b[0m\r\n[pod/a/b] caf\xe9\0\n\0";
        let expected = [(Some(7), "1%"), (Some(7), "2%Error"), (None, "caf\u{fffd}")];
        assert_eq!(lines([&log[..]]), expected.map(|(time, text)| (time, text.to_owned())));
    }

    #[test]
    fn an_endless_line_keeps_its_start_and_its_end() {
        let filler = [b'x'; 60_000];
        let [(_, text)] = &lines([b"start", &filler[..], &filler[..], b"end"])[..] else { panic!() };
        assert!(text.starts_with("start") && text.ends_with("end") && text.len() == 2 * KEPT_AT_EACH_END);
    }

    #[test]
    fn each_launchers_mark_is_taken_off() {
        for (text, rank) in [
            ("[rank5]:   File", Some(5)),
            (" 3%|#  | 3/100 [00:01<00:30][rank5]:   File", Some(5)),
            ("[1,5]<stderr>:   File", Some(5)),
            ("[prterun-a-7@1,2]<stderr>:[rank5]:   File", Some(5)),
            ("[default1]:  File", None),
            ("(RayTrainWorker pid=7, ip=10.0.0.1)   File", None),
        ] {
            let line = Line::new(None, text);
            assert_eq!((line.rank, line.text), (rank, "  File"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn how_the_bytes_arrive_does_not_matter(bytes in prop::collection::vec(any::<u8>(), 0..400), size in 1..9_usize) {
            prop_assert_eq!(lines(bytes.chunks(size)), lines([&bytes[..]]));
        }
    }
}
