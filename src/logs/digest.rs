//! What is kept of one log: the errors that nothing came after, the ranks that died, and its rhythm.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::Quote;
use super::deaths::Deaths;
use super::exceptions::{Link, Part, Tracebacks};
use super::known::{Known, Role};
use super::lines::{Line, Lines, Reader};
use super::rhythm::{Beat, Rhythm};

const MOST_FAULTS: usize = 24;
const MOST_COMPLAINTS: usize = 2;
/// Errors this close together are of one event.
pub const EPISODE: SignedDuration = SignedDuration::from_secs(10);
/// A program that still prints this long after an error has lived through it.
pub const SURVIVAL: SignedDuration = SignedDuration::from_secs(60);

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)\b(?:ERROR|FATAL|CRITICAL|Error|Fatal|error:|fatal:|E:|[a-zA-Z]+Error:)(?:[ :\]"]|$)|level"?[=:] ?"?(?:error|fatal)|: (?:No such file or directory|Permission denied)"#;
    Regex::new(pattern).expect("the pattern is valid")
});
/// How far a rank had come when NCCL's watchdog fired.
static ENQUEUED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("last enqueued (?:NCCL )?work: ([0-9]+)").expect("the pattern is valid"));

/// An exception, or a line that the table knows as a cause or a hint.
#[derive(Clone)]
pub struct Fault {
    pub known: Option<&'static Known>,
    pub form: Form,
    pub rank: Option<u32>,
    pub quote: Quote,
    /// The last exception of its chain.
    pub sequel: Option<Quote>,
    /// How many times it came, as from several ranks.
    pub count: u32,
    /// Later lines suggest that the program went on, but no step proves it.
    pub was_outlived: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Uncaught,
    /// It may have been caught and logged.
    Exception,
    Line,
}

/// The lines that follow from a fault elsewhere.
#[derive(Clone, Default)]
pub struct Echoes {
    /// The first symptom or, with none, the first echo.
    pub first: Option<(&'static Known, Quote)>,
    pub since: Option<Timestamp>,
    /// The ranks that printed one; `None` for lines that do not say.
    pub ranks: BTreeSet<Option<u32>>,
    /// Whether one was an exception, which a program may answer with MPI_Abort.
    pub has_exception: bool,
    /// The fewest collectives that a rank had begun, and that rank.
    pub least_enqueued: Option<(u64, Option<u32>)>,
}

#[derive(Clone, Default)]
pub struct Digest {
    pub faults: Vec<Fault>,
    /// The last lines that only call themselves errors.
    pub complaints: Vec<Quote>,
    /// The last other line before the launcher lost a rank, which may be that rank's reason.
    pub last_remark: Option<Quote>,
    pub echoes: Echoes,
    pub deaths: Deaths,
    pub rhythm: Rhythm,
}

impl Digest {
    /// For a container's termination message, and other text that quotes a log.
    pub fn of(text: &str) -> Self {
        let mut lines = Lines::<Reducer>::default();
        lines.write_all(text.as_bytes()).expect("it writes to memory");
        lines.finish().0.finish()
    }
}

#[derive(Default)]
pub struct Reducer {
    digest: Digest,
    tracebacks: Tracebacks,
    /// The time of the last error of any sort, and the steps since.
    last_trouble: Option<Timestamp>,
    steps_at_trouble: u32,
    /// The ranks whose last exception was an echo, and so is the rest of its chain.
    echoing: BTreeSet<Option<u32>>,
    /// The last exception's message starts on the next line.
    awaits_message: bool,
    has_read: bool,
    is_refusal: bool,
}

impl Reader for Reducer {
    fn read(&mut self, time: Option<Timestamp>, text: &str) {
        // For a container that was removed, the kubelet sends this with status 200.
        self.is_refusal = !self.has_read && text.starts_with("unable to retrieve container logs for");
        self.has_read = true;
        let mut line = Line::new(time, text);
        let deaths = &mut self.digest.deaths;
        let (deaths_before, is_launchers) = (deaths.count(), deaths.read(line));
        if deaths.is_in_summary() {
            // It repeats each rank's traceback, which is news only where the ranks' output went to files.
            match line.text.strip_prefix("  ") {
                Some(text) if self.digest.faults.is_empty() => line = Line { text, rank: deaths.last_rank(), ..line },
                None if Beat::of(line.text) == Beat::Step => {}
                _ => line.text = "",
            }
        }
        if self.digest.deaths.count() > deaths_before {
            self.note_trouble(line);
        }
        if line.text.trim().is_empty() {
            return;
        }
        let part = self.tracebacks.read(line);
        if part == Part::Stack {
            return;
        }
        let known = Known::in_line(line.text);
        let may_be_step = part == Part::Other && known.is_none() && !COMPLAINT.is_match(line.text);
        let beat = if may_be_step { Beat::of(line.text) } else { Beat::Other };
        self.digest.rhythm.read(line, beat);
        if beat == Beat::Step {
            return self.step(line);
        }
        if std::mem::take(&mut self.awaits_message)
            && let Some(Fault { quote, .. }) = self.digest.faults.last_mut()
        {
            *quote = Quote::new(quote.time, &format!("{} {}", quote.text, line.text.trim()));
        }
        match (known, part) {
            (Some(known), _) if known.role == Role::Harmless => {}
            (Some(known), _) if known.role >= Role::Symptom => self.echo(line, known, part),
            (_, Part::Exception(link)) => self.exception(line, known, link),
            // An echo that nothing catches ends in an abort.
            (Some(known), _) if known.id == "aborted" && self.digest.echoes.first.is_some() => {}
            (Some(_), _) => self.fault(line, known, Form::Line),
            (None, _) if is_launchers => self.detail(line),
            (None, _) if !may_be_step => self.complaint(line),
            (None, _) => self.remark(line, beat),
        }
    }
}

impl Reducer {
    pub fn into_digest(self) -> Result<Digest, String> {
        if self.is_refusal {
            Err("the container was removed, and its log with it".to_owned())
        } else {
            Ok(self.finish())
        }
    }

    fn finish(mut self) -> Digest {
        self.digest.rhythm.finish();
        self.digest.last_remark = self.digest.last_remark.map(|remark| Quote::new(remark.time, &remark.text));
        self.digest
    }

    fn note_trouble(&mut self, line: Line) {
        (self.last_trouble, self.steps_at_trouble) = (line.time, self.digest.rhythm.steps);
    }

    fn has_survived(&self, line: Line) -> bool {
        line.time.zip(self.last_trouble).is_some_and(|(now, trouble)| now.duration_since(trouble) > SURVIVAL)
    }

    /// An error that work came after was handled. One step proves nothing, since a dying program flushes its output.
    fn step(&mut self, line: Line) {
        let has_survived = self.has_survived(line);
        let digest = &mut self.digest;
        let has_gone_on = digest.rhythm.steps >= self.steps_at_trouble + 2;
        digest.last_remark = None;
        if has_survived {
            *digest = Digest { rhythm: std::mem::take(&mut digest.rhythm), ..Digest::default() };
            (self.tracebacks, self.last_trouble) = Default::default();
        } else if has_gone_on && line.time.is_none() {
            let maybe_caught = digest.faults.iter_mut().filter(|fault| fault.form != Form::Uncaught);
            maybe_caught.for_each(|fault| fault.was_outlived = true);
        } else if has_gone_on && digest.deaths.count() == 0 {
            digest.faults.retain(|fault| fault.form == Form::Uncaught);
            (digest.complaints, digest.echoes) = Default::default();
        }
    }

    /// Open MPI ends a box with the particulars, such as `Executable: solver`.
    fn detail(&mut self, line: Line) {
        if let Some(fault) = self.digest.faults.last_mut()
            && fault.form == Form::Line
            && line.text.trim_start().starts_with("Executable:")
        {
            fault.sequel = Some(Quote::new(line.time, line.text));
        }
    }

    fn remark(&mut self, line: Line, beat: Beat) {
        if self.digest.deaths.count() > 0 || beat == Beat::Waiting {
            return;
        }
        if self.has_survived(line) {
            self.digest.faults.iter_mut().for_each(|fault| fault.was_outlived = true);
            self.digest.complaints.clear();
        }
        let remark = self.digest.last_remark.get_or_insert_default();
        remark.time = line.time;
        line.text.clone_into(&mut remark.text);
    }

    fn complaint(&mut self, line: Line) {
        let complaints = &mut self.digest.complaints;
        if self.digest.deaths.count() > 0 {
            return;
        }
        if complaints.len() == MOST_COMPLAINTS {
            complaints.remove(0);
        }
        complaints.push(Quote::new(line.time, line.text));
        self.note_trouble(line);
    }

    fn echo(&mut self, line: Line, known: &'static Known, part: Part) {
        let Digest { echoes, faults, .. } = &mut self.digest;
        if let Part::Exception(link) = part {
            self.echoing.insert(line.rank);
            echoes.has_exception = true;
            // What only carried an echo is one too.
            if link == Link::Underlies {
                faults.pop_if(|fault| fault.rank == line.rank && fault.known.is_none());
            }
        }
        if echoes.first.as_ref().is_none_or(|(first, _)| known.role < first.role) {
            echoes.first = Some((known, Quote::new(line.time, line.text)));
        }
        echoes.since = echoes.since.or(line.time);
        echoes.ranks.insert(line.rank);
        if let Some(enqueued) = ENQUEUED.captures(line.text).and_then(|found| found[1].parse().ok()) {
            echoes.least_enqueued = echoes.least_enqueued.into_iter().chain([(enqueued, line.rank)]).min();
        }
        self.note_trouble(line);
    }

    fn exception(&mut self, line: Line, known: Option<&'static Known>, link: Link) {
        let is_chained = matches!(link, Link::Follows | Link::Underlies);
        if !is_chained {
            self.echoing.remove(&line.rank);
        }
        if known.is_none() && (link == Link::Incidental || self.echoing.contains(&line.rank)) {
            return self.complaint(line);
        }
        let earlier = self.digest.faults.iter_mut().rfind(|fault| fault.rank == line.rank && fault.form != Form::Line);
        match earlier {
            Some(fault) if is_chained => {
                let mut quote = Quote::new(line.time, line.text);
                if fault.known.is_none() && (known.is_some() || link == Link::Underlies) {
                    quote.time = fault.quote.time;
                    std::mem::swap(&mut quote, &mut fault.quote);
                    fault.known = known;
                }
                fault.sequel = Some(quote).filter(|sequel| sequel.text != fault.quote.text);
            }
            _ => {
                self.fault(line, known, if line.is_marked_by_torch { Form::Uncaught } else { Form::Exception });
                self.awaits_message = line.text.ends_with(':');
            }
        }
    }

    fn fault(&mut self, line: Line, known: Option<&'static Known>, form: Form) {
        self.note_trouble(line);
        let (faults, quote) = (&mut self.digest.faults, Quote::new(line.time, line.text));
        let is_repeated = |fault: &&mut Fault| {
            let is_recent =
                line.time.zip(fault.quote.time).is_none_or(|(now, then)| now.duration_since(then) < EPISODE);
            is_recent && !fault.was_outlived && fault.form == form && are_alike(&fault.quote.text, &quote.text)
        };
        if let Some(earlier) = faults.iter_mut().find(is_repeated) {
            earlier.count += 1;
            return;
        }
        // The first are kept, and the very last.
        if faults.len() == MOST_FAULTS {
            faults.remove(faults.iter().position(|fault| fault.was_outlived).unwrap_or(MOST_FAULTS - 1));
        }
        faults.push(Fault { known, form, rank: line.rank, quote, sequel: None, count: 1, was_outlived: false });
    }
}

/// Whether two lines differ only in their numbers.
pub fn are_alike(a: &str, b: &str) -> bool {
    let words = |text| str::bytes(text).filter(|byte| !byte.is_ascii_digit());
    words(a).eq(words(b))
}
