//! Durations as Go reads them, such as `1h30m` or `0.5s`.

const UNITS: [&str; 8] = ["ns", "us", "\u{b5}s", "\u{3bc}s", "ms", "s", "m", "h"];

pub fn is_valid(text: &str) -> bool {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return true;
    }
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        if number.parse::<f64>().is_err() || !UNITS.contains(&unit) {
            return false;
        }
        if after.is_empty() {
            return true;
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_but_zero_needs_a_unit_of_hours_or_less() {
        for text in ["0", "1h30m", ".5s", "1.s", "-2ms", "3µs"] {
            assert!(is_valid(text), "{text}");
        }
        for text in ["", "5", "1d", "1h30", "h", ".s", "1..2s", "5 m", "1H", "--1s"] {
            assert!(!is_valid(text), "{text}");
        }
    }
}
