//! Amounts of CPU, memory, GPUs and the like.

use compact_str::CompactString;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// In thousandths. It is wide enough to add up any number of the largest that Kubernetes allows.
pub type Amount = i128;

pub const ONE: Amount = 1000;
pub const LARGEST: Amount = i64::MAX as Amount * ONE;

/// Reads a quantity such as `500m`, `16Gi` or `1e3`. As Kubernetes does, it rounds up and caps what is too large.
pub fn parse(quantity: &str) -> Option<Amount> {
    let quantity = quantity.strip_prefix('+').unwrap_or(quantity);
    let (number, suffix) =
        quantity.split_at(quantity.find(|c| !matches!(c, '0'..='9' | '.')).unwrap_or(quantity.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = &fraction[..fraction.len().min(9)];
    if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let (tens, kibis): (i32, usize) = match suffix {
        "" => (0, 0),
        "n" => (-9, 0),
        "u" => (-6, 0),
        "m" => (-3, 0),
        "k" => (3, 0),
        "M" => (6, 0),
        "G" => (9, 0),
        "T" => (12, 0),
        "P" => (15, 0),
        "E" => (18, 0),
        _ => match BINARY_UNITS.iter().position(|unit| *unit == suffix) {
            Some(index) => (0, index + 1),
            None => (suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into(), 0),
        },
    };
    let digits = whole.bytes().chain(fraction.bytes());
    let digits = digits.fold(0_u128, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
    let scaled = digits.saturating_mul(1 << (10 * kibis));
    let tens = tens + 3 - fraction.len() as i32;
    let factor = 10_u128.saturating_pow(tens.unsigned_abs());
    let thousandths = if tens >= 0 { scaled.saturating_mul(factor) } else { scaled.div_ceil(factor) };
    Some(thousandths.min(LARGEST as u128) as Amount)
}

const BINARY_UNITS: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// An amount of this resource for people: "8", "0.5" or "243.5Gi".
pub fn number(resource: &str, amount: Amount) -> String {
    let amount = amount.max(0);
    let is_bytes = matches!(resource, "memory" | "ephemeral-storage") || resource.starts_with("hugepages-");
    let mut units = BINARY_UNITS.iter().zip(1..7).map(|(unit, power)| (*unit, ONE << (10 * power))).rev();
    match units.find(|(_, size)| is_bytes && amount >= *size) {
        Some((unit, size)) => format!("{}{unit}", (amount.saturating_mul(100) / size) as f64 / 100.0),
        None => (amount as f64 / ONE as f64).to_string(),
    }
}

/// "8 nvidia.com/gpu".
pub fn amount_of(resource: &str, amount: Amount) -> String {
    format!("{} {resource}", number(resource, amount))
}

/// One amount, written as a string or a number. One that cannot be read is 0.
#[derive(Clone, Copy, Default)]
pub struct Quantity(pub Amount);

impl Quantity {
    pub fn of(value: &Value) -> Self {
        let amount = match value {
            Value::String(text) => parse(text),
            other => parse(&other.to_string()),
        };
        Self(amount.unwrap_or(0))
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::of(&Value::deserialize(deserializer)?))
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            whole if whole % ONE == 0 => serializer.collect_str(&(whole / ONE)),
            thousandths => serializer.collect_str(&format_args!("{thousandths}m")),
        }
    }
}

/// Amounts by resource, in the order of their names. One that is not listed is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources(Vec<(CompactString, Amount)>);

impl Resources {
    pub fn listed(&self, resource: &str) -> Option<Amount> {
        self.0.iter().find(|(name, _)| name == resource).map(|(_, amount)| *amount)
    }

    pub fn get(&self, resource: &str) -> Amount {
        self.listed(resource).unwrap_or(0)
    }

    /// Those above 0. Devices come first, since they are what people ask about.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Amount)> {
        let present = self.0.iter().filter(|(_, amount)| *amount > 0).map(|(name, amount)| (name.as_str(), *amount));
        present.clone().filter(|(name, _)| name.contains('/')).chain(present.filter(|(name, _)| !name.contains('/')))
    }

    pub fn set(&mut self, resource: &str, amount: Amount) {
        match self.0.binary_search_by(|(name, _)| name.as_str().cmp(resource)) {
            Ok(index) => self.0[index].1 = amount,
            Err(index) => self.0.insert(index, (resource.into(), amount)),
        }
    }

    /// Adds `other` this many times, which may be negative.
    pub fn add(&mut self, other: &Self, times: Amount) {
        for (resource, amount) in &other.0 {
            self.set(resource, self.get(resource).saturating_add(amount.saturating_mul(times)));
        }
    }

    pub fn raise_to(&mut self, other: &Self) {
        for (resource, amount) in &other.0 {
            self.set(resource, self.get(resource).max(*amount));
        }
    }

    /// The share of `part` pods, where this is what `whole` pods take.
    pub fn share(&self, part: u32, whole: u32) -> Self {
        let share = |amount: Amount| (amount / Amount::from(whole.max(1))).saturating_mul(part.into()).min(LARGEST);
        self.iter().map(|(resource, amount)| (resource, if part == whole { amount } else { share(amount) })).collect()
    }

    /// The first resource of which `wanted` has more than this.
    pub fn lacks<'a>(&self, wanted: &'a Self) -> Option<&'a str> {
        wanted.iter().find(|(resource, amount)| *amount > self.get(resource)).map(|(resource, _)| resource)
    }

    /// How many times `wanted` goes into this.
    pub fn holds(&self, wanted: &Self) -> usize {
        let times = wanted.iter().map(|(resource, amount)| self.get(resource).max(0) / amount).min();
        times.unwrap_or(LARGEST).min(u32::MAX.into()) as usize
    }
}

/// A later amount of a resource replaces an earlier one.
impl<'a> FromIterator<(&'a str, Amount)> for Resources {
    fn from_iter<T: IntoIterator<Item = (&'a str, Amount)>>(amounts: T) -> Self {
        let mut resources = Self::default();
        amounts.into_iter().for_each(|(resource, amount)| resources.set(resource, amount));
        resources
    }
}

impl Serialize for Resources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(resource, amount)| (resource, Quantity(*amount))))
    }
}

impl<'de> Deserialize<'de> for Resources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Resources {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("quantities by resource")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((resource, Quantity(amount))) = map.next_entry::<CompactString, _>()? {
            self.set(&resource, amount);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn every_form_of_a_quantity_is_read() {
        let forms = [("8", 8000), ("500m", 500), (".5", 500), ("1.5Ki", 1_536_000), ("2k", 2_000_000), ("1n", 1)];
        for (text, amount) in forms.into_iter().chain([("12e-1", 1200), ("1E3", 1_000_000), ("9e99", LARGEST)]) {
            assert_eq!(parse(text), Some(amount), "{text}");
        }
        for text in ["", ".", "Gi", "1GB", "-1", "1.2.3", "1e", "1 "] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn only_bytes_are_shown_in_binary_units() {
        let shown = |resource, quantity| number(resource, parse(quantity).unwrap());
        assert_eq!(
            [shown("memory", "249344Mi"), shown("cpu", "2048"), shown("cpu", "250m")],
            ["243.5Gi", "2048", "0.25"]
        );
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn any_quantity_is_in_range_and_survives_being_saved(text in "[0-9]{0,45}(\\.[0-9]{0,45})?([kmMEn]|[KGE]i|e-?[0-9]{1,6}|é)?") {
            let amount = parse(&text).unwrap_or(0);
            prop_assert!((0..=LARGEST).contains(&amount));
            prop_assert_eq!(Quantity::of(&serde_json::to_value(Quantity(amount)).unwrap()).0, amount);
        }
    }
}
