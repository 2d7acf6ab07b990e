//! What one scan of a table does besides returning rows.

use rusqlite::vtab::{DistinctMode, IndexConstraintOp, IndexInfo};

use crate::table::sql::comparisons::Operator;

/// The planner's estimate of the rows that one lookup in a join index returns.
const ROWS_PER_LOOKUP: f64 = 10.0;
/// A filtered scan still visits every row, so splitting an OR into several scans must not look cheaper than one.
const FILTERED_SCAN_COST_FACTOR: f64 = 0.9;

/// Its columns are indexes into the selection.
#[derive(Default)]
pub struct ScanPlan {
    /// One for each argument of the cursor's `filter`. SQLite checks them again, so a superset of rows is correct.
    pub constraints: Vec<(usize, Operator)>,
    /// The index of an equality in `constraints` whose value comes from another table.
    pub lookup_index: Option<usize>,
    /// Pairs of a column and whether it is descending.
    pub sort_keys: Vec<(usize, bool)>,
}

pub struct Planner<'a> {
    /// For each declared column, its index in the selection if it is loaded.
    pub selection_indexes: &'a [Option<usize>],
    pub row_count: u64,
    pub is_in_memory: bool,
    /// For ORDER BY with LIMIT, SQLite keeps only the top rows, which is faster than sorting all.
    pub prefers_top_rows: bool,
}

impl Planner<'_> {
    pub fn plan_scan(&self, info: &mut IndexInfo) -> rusqlite::Result<ScanPlan> {
        let mut plan = ScanPlan::default();
        self.plan_constraints(info, &mut plan)?;
        let is_top_rows = self.prefers_top_rows && info.distinct() == DistinctMode::Ordered;
        if self.is_in_memory && plan.lookup_index.is_none() && !is_top_rows {
            let keys = info.order_bys().map(|term| Some((self.find_column(term.column())?, term.is_order_by_desc())));
            plan.sort_keys = keys.collect::<Option<_>>().unwrap_or_default();
            info.set_order_by_consumed(!plan.sort_keys.is_empty());
        }
        let row_count = self.row_count as f64 + ROWS_PER_LOOKUP + 1.0;
        let (cost, estimated_rows) = match (plan.lookup_index, plan.constraints.is_empty()) {
            (Some(_), _) => (ROWS_PER_LOOKUP / 2.0, ROWS_PER_LOOKUP),
            (None, false) => (row_count * FILTERED_SCAN_COST_FACTOR, row_count / 2.0),
            (None, true) => (row_count, row_count),
        };
        info.set_estimated_cost(cost);
        info.set_estimated_rows(estimated_rows as i64);
        Ok(plan)
    }

    fn plan_constraints(&self, info: &mut IndexInfo, plan: &mut ScanPlan) -> rusqlite::Result<()> {
        let constraints = info.constraints().enumerate().filter(|(_, constraint)| constraint.is_usable());
        let supported = constraints.filter_map(|(index, constraint)| {
            Some((index, convert_operator(&constraint.operator())?, self.find_column(constraint.column())?))
        });
        for (index, operator, column) in supported.collect::<Vec<_>>() {
            // SQLite would start one scan for each value of an IN list.
            if !info.collation(index)?.eq_ignore_ascii_case("BINARY") || info.is_in_constraint(index)? {
                continue;
            }
            let is_constant = info.rhs_value(index)?.is_some();
            if !is_constant && operator == Operator::Equal && self.is_in_memory {
                plan.lookup_index.get_or_insert(plan.constraints.len());
            }
            plan.constraints.push((column, operator));
            info.constraint_usage(index).set_argv_index(plan.constraints.len() as i32);
        }
        Ok(())
    }

    fn find_column(&self, declared_index: i32) -> Option<usize> {
        *self.selection_indexes.get(usize::try_from(declared_index).ok()?)?
    }
}

fn convert_operator(operator: &IndexConstraintOp) -> Option<Operator> {
    match operator {
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ => Some(Operator::Equal),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LT => Some(Operator::Less),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_LE => Some(Operator::LessOrEqual),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GT => Some(Operator::Greater),
        IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_GE => Some(Operator::GreaterOrEqual),
        _ => None,
    }
}
