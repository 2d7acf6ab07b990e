//! Currency signs and codes, and the percent sign.

pub const PERCENT: &str = "%";

/// Signs with the unit that they stand for. A sign that several currencies use stands for itself.
/// A sign comes before any that it begins or ends with.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 30] = [
    ("US$", "USD"), ("CA$", "CAD"), ("AU$", "AUD"), ("NZ$", "NZD"), ("HK$", "HKD"), ("MX$", "MXN"), ("R$", "BRL"),
    ("C$", "C$"), ("A$", "AUD"), ("S$", "SGD"), ("$", "$"), ("%", PERCENT), ("€", "EUR"), ("£", "GBP"), ("¥", "¥"),
    ("￥", "¥"), ("₹", "INR"), ("₩", "KRW"), ("₽", "RUB"), ("₺", "TRY"), ("₪", "ILS"), ("₫", "VND"), ("₴", "UAH"),
    ("₦", "NGN"), ("₱", "PHP"), ("฿", "THB"), ("zł", "PLN"), ("Kč", "CZK"), ("kr.", "kr"), ("kr", "kr"),
];

/// The ISO 4217 codes in common use. Accepting any three letters would turn `INV 100` into a number.
const CODES: [&str; 44] = [
    "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "SGD", "INR", "KRW", "SEK", "NOK", "DKK",
    "PLN", "CZK", "HUF", "RON", "BGN", "TRY", "RUB", "UAH", "ILS", "AED", "SAR", "ZAR", "NGN", "KES", "EGP", "BRL",
    "MXN", "ARS", "CLP", "COP", "THB", "IDR", "MYR", "PHP", "VND", "TWD", "PKR", "ISK",
];

fn list_spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
    SIGNS.iter().copied().chain(CODES.iter().map(|&code| (code, code)))
}

/// The rest of `text`, and the unit that it begins with.
pub fn strip_unit_prefix(text: &str) -> Option<(&str, &'static str)> {
    let first_byte = text.bytes().next().filter(|byte| !byte.is_ascii_digit())?;
    let mut candidates = list_spellings().filter(|(spelling, _)| spelling.as_bytes()[0] == first_byte);
    candidates.find_map(|(spelling, unit)| Some((text.strip_prefix(spelling)?, unit)))
}

/// The rest of `text`, and the unit that it ends with.
pub fn strip_unit_suffix(text: &str) -> Option<(&str, &'static str)> {
    let last_byte = text.as_bytes().last().filter(|byte| !byte.is_ascii_digit())?;
    let mut candidates = list_spellings().filter(|(spelling, _)| spelling.as_bytes().last() == Some(last_byte));
    candidates.find_map(|(spelling, unit)| Some((text.strip_suffix(spelling)?, unit)))
}
