//! The formats of list and note numbers that word processors share.

/// Letters and Roman numerals grow linearly with the number, so a larger number is written in decimal.
const MAX_SPELLED_NUMBER: u32 = 3999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberStyle {
    Decimal,
    /// At least two digits: `01`.
    DecimalZero,
    /// `a` to `z`, then `aa`, `bb` and so on, as in Word.
    LowerLetter,
    UpperLetter,
    LowerRoman,
    UpperRoman,
    /// `1st`, `2nd`.
    Ordinal,
    /// `*`, `†`, `‡`, `§`, then `**` and so on.
    Symbol,
}

impl NumberStyle {
    pub fn format_number(self, number: u32) -> String {
        match self {
            Self::Decimal => number.to_string(),
            Self::DecimalZero => format!("{number:02}"),
            Self::Ordinal => format!("{number}{}", get_ordinal_suffix(number)),
            _ if !(1..=MAX_SPELLED_NUMBER).contains(&number) => number.to_string(),
            Self::Symbol => ["*", "†", "‡", "§"][(number as usize - 1) % 4].repeat(number.div_ceil(4) as usize),
            Self::LowerLetter => format_letters(number),
            Self::UpperLetter => format_letters(number).to_ascii_uppercase(),
            Self::LowerRoman => format_roman(number),
            Self::UpperRoman => format_roman(number).to_ascii_uppercase(),
        }
    }
}

fn get_ordinal_suffix(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn format_letters(number: u32) -> String {
    let letter = char::from(b'a' + ((number - 1) % 26) as u8);
    letter.to_string().repeat(number.div_ceil(26) as usize)
}

fn format_roman(number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let numerals = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut text = String::new();
    let mut remainder = number;
    for (value, numeral) in values.into_iter().zip(numerals) {
        text.push_str(&numeral.repeat((remainder / value) as usize));
        remainder %= value;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::NumberStyle::*;

    #[test]
    fn formats_each_style() {
        let cases = [
            (Decimal, 7, "7"),
            (DecimalZero, 7, "07"),
            (LowerLetter, 26, "z"),
            (UpperLetter, 28, "BB"),
            (LowerRoman, 49, "xlix"),
            (UpperRoman, 1994, "MCMXCIV"),
            (Symbol, 6, "††"),
            (Ordinal, 22, "22nd"),
            (Ordinal, 112, "112th"),
        ];
        for (style, number, expected) in cases {
            assert_eq!(style.format_number(number), expected);
        }
    }

    #[test]
    fn number_outside_the_spelled_range_is_decimal() {
        assert_eq!(LowerLetter.format_number(0), "0");
        assert_eq!(UpperRoman.format_number(u32::MAX), "4294967295");
    }
}
