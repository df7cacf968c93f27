//! Unquoted scalars as kubectl reads them, which is YAML 1.1 without sexagesimals and timestamps.

use super::Type;

pub fn type_of(plain: &str) -> Type {
    match plain.as_bytes().first() {
        None => Type::Null,
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') if integer(plain).is_some() => Type::Integer,
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') if float(plain).is_some() => Type::Float,
        _ if plain.len() > 5 => Type::String,
        _ if matches!(plain, "~" | "null" | "Null" | "NULL") => Type::Null,
        _ if boolean(plain).is_some() => Type::Boolean,
        _ => Type::String,
    }
}

pub fn boolean(plain: &str) -> Option<bool> {
    match plain {
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

pub fn integer(plain: &str) -> Option<i128> {
    let plain = without_underscores(plain);
    let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(&plain);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if plain.starts_with('-') { -size } else { size })
}

pub fn float(plain: &str) -> Option<f64> {
    let plain = without_underscores(plain);
    match plain.strip_prefix(['+', '-']).unwrap_or(&plain) {
        ".inf" | ".Inf" | ".INF" => Some(f64::INFINITY),
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        _ => plain.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

fn without_underscores(plain: &str) -> std::borrow::Cow<'_, str> {
    if plain.contains('_') { plain.replace('_', "").into() } else { plain.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_have_the_types_that_kubectl_gives_them() {
        let types = [
            (Type::Null, &["", "~", "null", "NULL"][..]),
            (Type::Boolean, &["y", "yes", "On", "OFF", "n", "true"]),
            (Type::Integer, &["8", "-3", "+4", "0644", "0x1F", "0b11", "1_000", "0"]),
            (Type::Float, &["1.00", ".5", "1e3", "08", "1.", "-.inf"]),
            (Type::String, &["yEs", "1.2.3", "12:30", "2024-01-01", "1Gi", "-", "+inf", "0x", "0x+1", "1e999", "."]),
        ];
        for (expected, scalars) in types {
            scalars.iter().for_each(|scalar| assert_eq!(type_of(scalar), expected, "{scalar}"));
        }
        assert_eq!(integer("0644"), Some(420));
    }
}
