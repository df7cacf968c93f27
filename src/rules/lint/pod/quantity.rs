//! Resource quantities, such as `500m` and `2Gi`.

use crate::manifest::Node;

/// In thousandths, rounded away from zero as the API server does. `None` for a placeholder, a slip or an absurd size.
pub fn millis(node: Node) -> Option<i128> {
    match node.int() {
        Some(whole) => Some(i128::from(whole) * 1000),
        None => parse(node.text()?.trim()),
    }
}

pub fn unit(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '+' | '-'))
}

fn parse(text: &str) -> Option<i128> {
    let unit = unit(text);
    let number = &text[..text.len() - unit.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let mut power = 3 - i32::try_from(fraction.len()).ok()?;
    if let Some(step) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|binary| *binary == unit) {
        digits = digits.checked_mul(1024 << (10 * step))?;
    } else if let Some(step) = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|it| *it == unit) {
        power += 3 * step as i32 - 9;
    } else {
        power = power.checked_add(unit.strip_prefix(['e', 'E'])?.parse().ok()?)?;
    }
    let scale = 10i128.checked_pow(power.unsigned_abs())?;
    if power >= 0 { digits.checked_mul(scale) } else { Some(digits / scale + (digits % scale).signum()) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::parse;

    #[test]
    fn units_are_exact() {
        let sizes =
            [("0.1", 100), ("1.5Ki", 1_536_000), ("1e3", 1_000_000), ("1k", 1_000_000), ("1n", 1), ("-.5", -500)];
        for (text, millis) in sizes {
            assert_eq!(parse(text), Some(millis), "{text}");
        }
        assert_eq!(["2GB", "", "1e99", "$N"].map(parse), [None; 4]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn spellings_of_one_amount_agree(amount: u32, junk in "[-+.0-9eEKim]{0,50}") {
            prop_assert_eq!(parse(&format!("{amount}m")), parse(&format!("{}.{:03}", amount / 1000, amount % 1000)));
            prop_assert_eq!(parse(&format!("{amount}Gi")), parse(&format!("{}Mi", u64::from(amount) * 1024)));
            parse(&junk);
        }
    }
}
