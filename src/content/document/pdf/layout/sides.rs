//! Decides whether the two sides of a gutter are independent texts, or the parts of the same rows.

use super::address::is_address;
use super::fragment::Fragment;
use super::item::Item;

/// The largest difference, in points, between baselines that are level.
const BASELINE_TOLERANCE: f64 = 1.5;

pub fn are_columns(left_items: &[&Item], right_items: &[&Item]) -> bool {
    let (left, right) = (Side::new(left_items), Side::new(right_items));
    let switch_count = count_side_switches(left_items, right_items);
    let min_line_count = left.baselines.len().min(right.baselines.len());
    if (left.has_table && (right.has_table || right.is_prose)) || (right.has_table && left.is_prose) {
        return true;
    }
    if (left.has_table && right.has_totals) || (right.has_table && left.has_totals) {
        return true;
    }
    if left.is_prose && right.is_prose {
        return min_line_count >= 6 || switch_count < min_line_count;
    }
    if min_line_count < 2 || switch_count > 2 + min_line_count / 8 || right.has_field_values || left.is_checkboxes {
        return false;
    }
    let is_level = |&&y: &&f64| {
        let index = right.baselines.partition_point(|&other| other < y - BASELINE_TOLERANCE);
        right.baselines.get(index).is_some_and(|&other| other < y + BASELINE_TOLERANCE)
    };
    let is_aligned = left.baselines.iter().filter(is_level).count() * 10 >= min_line_count * 7;
    let is_paired = left.has_labels || left.is_numeric || right.is_numeric;
    let has_equal_length = left.baselines.len() == right.baselines.len() && min_line_count < 20;
    if is_aligned { !is_paired && !has_equal_length && min_line_count >= 3 } else { !left.has_labels }
}

/// True if most lines of `band` have a description left of `x` and end in an amount right of it, as a statement's do.
/// Their drawing order is no evidence: OCR programs and report generators draw such tables column by column.
pub fn are_rows_with_amounts(band: &[Item], x: f64) -> bool {
    let mut fragments: Vec<&Fragment> = band.iter().filter_map(Item::as_text).collect();
    if !fragments.iter().any(|fragment| fragment.rect.x0 >= x && fragment.is_amount()) {
        return false;
    }
    fragments.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let (mut line_count, mut shared_count, mut amount_count) = (0, 0, 0);
    for line in fragments.chunk_by(|a, b| b.baseline - a.baseline < BASELINE_TOLERANCE) {
        let find_last = |is_left: bool| {
            let side = line.iter().filter(|fragment| (fragment.rect.x0 < x) == is_left);
            side.max_by(|a, b| a.rect.x0.total_cmp(&b.rect.x0))
        };
        line_count += 1;
        if let Some((left, right)) = find_last(true).zip(find_last(false)) {
            shared_count += 1;
            amount_count += usize::from(right.is_amount() && !left.is_amount());
        }
    }
    shared_count * 10 >= line_count * 7 && amount_count * 2 >= line_count
}

/// True if a postal address stands beside another, or beside lines that hold their own labels and values.
pub fn are_address_blocks(left_items: &[&Item], right_items: &[&Item]) -> bool {
    let [left, right] =
        [left_items, right_items].map(|items| items.iter().filter_map(|item| item.as_text()).collect::<Vec<_>>());
    let has_own_labels = |side: &[&Fragment]| {
        let has_colon = |fragment: &&&Fragment| fragment.spans.iter().any(|span| span.text.ends_with(':'));
        let label_count = side.iter().filter(has_colon).count();
        let bare_label_count =
            side.iter().filter(|fragment| fragment.iter_characters().next_back() == Some(':')).count();
        label_count >= 2 && label_count * 3 >= side.len() && bare_label_count * 2 <= side.len()
    };
    match (is_address(&left), is_address(&right)) {
        (true, true) => true,
        (true, false) => has_own_labels(&right),
        (false, true) => has_own_labels(&left),
        (false, false) => false,
    }
}

/// How often the page's drawing order changes sides. Columns are drawn one after the other, and tables row by row.
fn count_side_switches(left: &[&Item], right: &[&Item]) -> usize {
    let left_order = left.iter().map(|item| (item.get_sequence(), true));
    let mut order: Vec<_> = left_order.chain(right.iter().map(|item| (item.get_sequence(), false))).collect();
    order.sort_unstable();
    order.array_windows().filter(|[a, b]| a.1 != b.1).count()
}

/// The text on one side of a gutter.
struct Side {
    /// Distinct and ascending.
    baselines: Vec<f64>,
    is_prose: bool,
    is_numeric: bool,
    has_labels: bool,
    has_field_values: bool,
    is_checkboxes: bool,
    has_table: bool,
    /// True if the side has amounts with labels of their own.
    has_totals: bool,
}

impl Side {
    fn new(items: &[&Item]) -> Self {
        let fragments: Vec<&Fragment> = items.iter().filter_map(|item| item.as_text()).collect();
        let count = |predicate: fn(&Fragment) -> bool| fragments.iter().filter(|fragment| predicate(fragment)).count();
        let mut baselines: Vec<f64> = fragments.iter().map(|fragment| fragment.baseline).collect();
        baselines.sort_by(f64::total_cmp);
        baselines.dedup_by(|a, b| *a - *b < BASELINE_TOLERANCE);
        let prose_count = count(Fragment::is_prose);
        let label_count = count(|fragment| fragment.iter_characters().next_back() == Some(':'));
        Self {
            is_prose: prose_count >= 3
                && (prose_count * 2 >= fragments.len() || prose_count >= 15 && prose_count * 4 >= fragments.len()),
            is_numeric: count(Fragment::is_numeric) * 2 >= fragments.len(),
            has_labels: label_count * 2 >= fragments.len(),
            has_field_values: count(|fragment| fragment.spans[0].style.is_field_value) > 0,
            is_checkboxes: count(|fragment| fragment.spans[0].style.is_field_value && fragment.count_characters() <= 3)
                == items.len(),
            has_totals: count(Fragment::is_amount).min(count(|fragment| !fragment.is_numeric())) >= 2,
            has_table: fragments.len() < items.len(),
            baselines,
        }
    }
}
