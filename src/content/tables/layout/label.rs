//! The words that mark a row as a total, a note or a row of units.

const TOTAL_WORDS: [&str; 12] =
    ["total", "totals", "totale", "totaal", "totalt", "sum", "summe", "summa", "suma", "gesamt", "合計", "合计"];
const GRAND_TOTAL_LABELS: [&str; 6] =
    ["grand total", "gesamtsumme", "gesamtergebnis", "insgesamt", "total général", "total general"];
const SUBTOTAL_WORDS: [&str; 6] = ["subtotal", "subtotals", "sub-total", "sub total", "sous-total", "zwischensumme"];
const NOTE_PREFIXES: [&str; 8] = ["source:", "sources:", "note:", "notes:", "generated ", "exported ", "* ", "©"];
const UNITS: &str = "mm cm m km in ft mi mg g kg t lb lbs ml l ms s sec min h hours days years pa hpa kpa bar psi \
    v mv w kw mw kwh mwh hz rpm ppm deg degc degf mph usd eur gbp chf jpy pcs units count percent";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TotalLabel {
    /// Cannot be the name of anything else: `Grand total`, `Total:`.
    GrandTotal,
    Subtotal,
    /// `Total`, which is also the name of a company.
    Word,
    /// `North Total`.
    Suffix,
    /// `Total North`, or `Total Gas`.
    Prefix,
    Average,
}

impl TotalLabel {
    /// Runs for the first cells of every row, so most texts are rejected by three bytes at either end.
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        let (start, end) = (text.as_bytes().first_chunk::<3>()?, text.as_bytes().last_chunk::<3>()?);
        let may_start = matches!(
            &start.map(|byte| byte | 0x20),
            b"tot" | b"sum" | b"sub" | b"ges" | b"ins" | b"sou" | b"zwi" | b"ave" | b"mea" | [0xE5, ..]
        );
        let may_end = matches!(&end.map(|byte| byte | 0x20), b"tal" | b"als" | b"al:" | b"al)" | b"mme" | b"al*");
        if may_start || may_end || start[0] == b'*' { Self::parse_words(text) } else { None }
    }

    fn parse_words(text: &str) -> Option<Self> {
        let lowercase = text.to_lowercase();
        let label = lowercase.trim_matches([':', '*', ' ', '(', ')']);
        let first_word = label.split([' ', ':']).next()?;
        let last_word = label.rsplit([' ', '(']).next()?;
        if [label, first_word, last_word].iter().any(|word| SUBTOTAL_WORDS.contains(word)) {
            return Some(Self::Subtotal);
        }
        match TOTAL_WORDS.contains(&label) {
            true if text.ends_with(':') => Some(Self::GrandTotal),
            true => Some(Self::Word),
            false if GRAND_TOTAL_LABELS.contains(&label) => Some(Self::GrandTotal),
            false if TOTAL_WORDS.contains(&last_word) => Some(Self::Suffix),
            false if TOTAL_WORDS.contains(&first_word) => Some(Self::Prefix),
            false => matches!(label, "average" | "mean").then_some(Self::Average),
        }
    }
}

pub(super) fn is_note(text: &str) -> bool {
    let lowercase = text.to_lowercase();
    let is_row_count = lowercase.starts_with('(') && lowercase.contains(" row");
    is_row_count || NOTE_PREFIXES.iter().any(|prefix| lowercase.starts_with(prefix))
}

pub(super) fn is_unit(text: &str) -> bool {
    let lowercase = text.to_lowercase();
    let is_listed = |word: &str| UNITS.split(' ').any(|unit| unit == word);
    let is_bracketed = text.starts_with(['(', '[']) && text.ends_with([')', ']']);
    let has_symbol = text.contains(['%', '°', '$', '€', '£', '²', '³', 'µ']) && text.len() <= 12;
    is_bracketed || has_symbol || lowercase.starts_with("yyyy") || lowercase.split('/').any(is_listed)
}
