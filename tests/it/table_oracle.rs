//! Compares `query_table` with plain integer arithmetic, on generated tables in several formats and spellings.

use std::collections::BTreeMap;

use fastrand::Rng;
use jiff::civil::Date;

use crate::support::*;

const REGIONS: [&str; 5] = ["North", "South, upper", "Öst", "the \"West\"", "north"];
const HEADER: [&str; 4] = ["region", "units", "amount", "sold"];

struct Sale {
    region: &'static str,
    units: i64,
    cents: Option<i64>,
    sold: Date,
}

/// The first sale has a day above 12, so that the order of day and month is never ambiguous.
fn generate_sales(rng: &mut Rng) -> Vec<Sale> {
    let row_count = rng.usize(4..120);
    let generate_sale = |index| Sale {
        region: REGIONS[rng.usize(..REGIONS.len())],
        units: rng.i64(1..10),
        cents: (index < 3 || rng.u8(..10) > 0).then(|| rng.i64(-50_000_000..900_000_000)),
        sold: Date::constant(rng.i16(2023..2026), rng.i8(1..=12), if index == 0 { 25 } else { rng.i8(1..=28) }),
    };
    (0..row_count).map(generate_sale).collect()
}

fn format_amount(cents: i64, style_index: usize) -> String {
    let styles = [("", ".", "", ""), (",", ".", "$", ""), (".", ",", "", " €"), (" ", ",", "", ""), (",", ".", "", "")];
    let (group_separator, decimal_separator, prefix, suffix) = styles[style_index];
    let mut digits = (cents.abs() / 100).to_string();
    for index in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert_str(index, group_separator);
    }
    let text = format!("{prefix}{digits}{decimal_separator}{:02}{suffix}", cents.abs() % 100);
    match (cents < 0, style_index) {
        (false, _) => text,
        (true, 4) => format!("({text})"),
        (true, _) => format!("-{text}"),
    }
}

fn build_csv(sales: &[Sale], rng: &mut Rng) -> Vec<u8> {
    let (style_index, missing) = (rng.usize(..5), ["", "n/a", "-"][rng.usize(..3)]);
    let date_format = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d %b %Y", "%B %-d, %Y"][rng.usize(..6)];
    let preamble = ["", "\u{feff}", "# exported\n", "Sales report\n\n"][rng.usize(..4)];
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b",;\t|"[rng.usize(..4)])
        .terminator([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][rng.usize(..2)])
        .from_writer(preamble.as_bytes().to_vec());
    writer.write_record(HEADER).unwrap();
    for Sale { region, units, cents, sold } in sales {
        let amount = cents.map_or(missing.into(), |cents| format_amount(cents, style_index));
        writer.write_record([*region, &units.to_string(), &amount, &sold.strftime(date_format).to_string()]).unwrap();
    }
    if rng.bool() {
        let amount = format_amount(sales.iter().filter_map(|sale| sale.cents).sum(), style_index);
        let units = sales.iter().map(|sale| sale.units).sum::<i64>().to_string();
        writer.write_record(["Total", &units, &amount, ""]).unwrap();
    }
    writer.into_inner().unwrap()
}

fn convert_cents(cents: Option<i64>) -> Value {
    cents.map(|cents| cents as f64 / 100.0).into()
}

fn build_objects(sales: &[Sale]) -> Vec<Value> {
    let build_object = |Sale { region, units, cents, sold }: &Sale| json!({"region": region, "units": units, "amount": convert_cents(*cents), "sold": sold.to_string()});
    sales.iter().map(build_object).collect()
}

fn build_ods(sales: &[Sale]) -> Vec<u8> {
    let format_text =
        |text: &str| format!("<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>");
    let format_number = |number: Value| match number {
        Value::Null => "<table:table-cell/>".into(),
        number => format!("<table:table-cell office:value-type='float' office:value='{number}'/>"),
    };
    let mut rows = vec![HEADER.map(format_text).concat()];
    for Sale { region, units, cents, sold } in sales {
        let date = format!("<table:table-cell office:value-type='date' office:date-value='{sold}'/>");
        rows.push(
            [format_text(region), format_number((*units).into()), format_number(convert_cents(*cents)), date].concat(),
        );
    }
    let rows: String = rows.iter().map(|cells| format!("<table:table-row>{cells}</table:table-row>")).collect();
    let namespaces = ["office", "table", "text"]
        .map(|prefix| format!(" xmlns:{prefix}='urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0'"))
        .concat();
    let content = format!(
        "<office:document-content{namespaces}><office:body><office:spreadsheet><table:table table:name='Sales'>{rows}\
         </table:table></office:spreadsheet></office:body></office:document-content>"
    );
    harness::files::build_zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

fn write_database(path: &str, sales: &[Sale]) {
    let connection = rusqlite::Connection::open(path).unwrap();
    connection.execute_batch("BEGIN; CREATE TABLE sales(region TEXT, units INTEGER, amount REAL, sold DATE)").unwrap();
    for sale in sales {
        let values = (sale.region, sale.units, convert_cents(sale.cents).as_f64(), sale.sold.to_string());
        connection.execute("INSERT INTO sales VALUES (?, ?, ?, ?)", values).unwrap();
    }
    connection.execute_batch("COMMIT").unwrap();
}

/// Returns the path of the file, whose format depends on `seed`.
fn write_table(context: &TestContext, sales: &[Sale], seed: u64, rng: &mut Rng) -> String {
    let extension = ["csv", "json", "txt", "jsonl", "csv.gz", "ods", "csv", "sqlite"][seed as usize % 8];
    let path = format!("sales-{seed}.{extension}");
    match extension {
        "json" => context.write(&path, json!({"sales": build_objects(sales)}).to_string()),
        "jsonl" => context.write(&path, build_objects(sales).iter().map(|row| format!("{row}\n")).collect::<String>()),
        "csv.gz" => context.write(&path, compress_gzip(build_csv(sales, rng))),
        "ods" => context.write(&path, build_ods(sales)),
        "sqlite" => write_database(&context.get_absolute_path(&path), sales),
        _ => context.write(&path, build_csv(sales, rng)),
    }
    path
}

type Predicate = Box<dyn Fn(&Sale) -> bool>;

fn generate_filter(rng: &mut Rng) -> (String, Predicate) {
    let (region, units, year) = (REGIONS[rng.usize(..REGIONS.len())], rng.i64(1..10), rng.i16(2023..2026));
    match rng.u8(..6) {
        0 => (format!("region = '{region}'"), Box::new(move |sale| sale.region == region)),
        1 => (format!("units / 2 >= {units} / 2.0"), Box::new(move |sale| sale.units >= units)),
        2 => (format!("sold < '{year}-01-01'"), Box::new(move |sale| sale.sold.year() < year)),
        3 => ("amount > 0".into(), Box::new(|sale| sale.cents > Some(0))),
        4 => (
            format!("(units <= {units} OR region > '{region}')"),
            Box::new(move |sale| sale.units <= units || sale.region > region),
        ),
        _ => ("1".into(), Box::new(|_| true)),
    }
}

fn sum_cents(amounts: impl Iterator<Item = Option<i64>>) -> Value {
    convert_cents(amounts.flatten().reduce(|sum, cents| sum + cents))
}

fn compute_median_units(sales: &[&Sale]) -> f64 {
    let mut units: Vec<i64> = sales.iter().map(|sale| sale.units).collect();
    units.sort();
    (units[(units.len() - 1) / 2] + units[units.len() / 2]) as f64 / 2.0
}

fn generate_grouped_query(sales: &[&Sale], condition: &str, rng: &mut Rng) -> (String, Vec<Value>) {
    let keys = [
        ("region", (|sale| sale.region.into()) as fn(&Sale) -> Value),
        ("units", |sale| sale.units.into()),
        ("year(sold)", |sale| sale.sold.year().into()),
        ("sold", |sale| sale.sold.to_string().into()),
    ];
    let [(first, get_first), (second, get_second)] = [(); 2].map(|()| keys[rng.usize(..keys.len())]);
    let format_key = |value: Value| value.as_str().map_or(value.to_string(), String::from);
    let mut groups = BTreeMap::<_, Vec<&Sale>>::new();
    for sale in sales {
        groups.entry((format_key(get_first(sale)), format_key(get_second(sale)))).or_default().push(sale);
    }
    // Only sums and counts of plain columns can be computed from partial results.
    let is_additive = rng.bool();
    let build_row = |group: &Vec<&Sale>| {
        let revenue = sum_cents(group.iter().map(|sale| Some(sale.cents? * sale.units)));
        let amount = sum_cents(group.iter().map(|sale| sale.cents));
        let amount_count = group.iter().filter(|sale| sale.cents.is_some()).count();
        let (third, fourth) = match is_additive {
            true => (json!(amount_count), amount.clone()),
            false => (revenue, json!(compute_median_units(group))),
        };
        json!([get_first(group[0]), get_second(group[0]), group.len(), amount, third, fourth])
    };
    let mut rows: Vec<Value> = groups.values().map(build_row).collect();
    let direction = if rng.bool() { "ASC" } else { "DESC" };
    if direction == "DESC" {
        rows.reverse();
    }
    let aggregates = match is_additive {
        true => "count(amount), round(avg(amount) * count(amount), 2)",
        false => "sum(amount * units), median(units)",
    };
    let sql = format!(
        "SELECT {first}, {second}, count(*), sum(amount), {aggregates} FROM data \
         WHERE {condition} GROUP BY 1, 2 ORDER BY 1 {direction}, 2 {direction}"
    );
    (sql, rows)
}

/// A statement and the rows that it must return.
fn generate_query(all_sales: &[Sale], rng: &mut Rng) -> (String, Vec<Value>) {
    let [(first, is_first_true), (second, is_second_true)] = [(); 2].map(|()| generate_filter(rng));
    let condition = format!("{first} AND {second}");
    let mut sales: Vec<&Sale> = all_sales.iter().filter(|sale| is_first_true(sale) && is_second_true(sale)).collect();
    match rng.u8(..4) {
        0 => {
            sales.sort_by_key(|sale| (std::cmp::Reverse(sale.cents), sale.sold));
            let rows = sales.iter().map(|sale| json!([convert_cents(sale.cents), sale.sold.to_string()]));
            (format!("SELECT amount, sold FROM data WHERE {condition} ORDER BY amount DESC, sold"), rows.collect())
        }
        1 => {
            let list_partners = |left: &&Sale| -> Vec<&Sale> {
                all_sales.iter().filter(|right| right.region == left.region && right.units > left.units).collect()
            };
            let partners: Vec<&Sale> = sales.iter().flat_map(list_partners).collect();
            let sql = format!(
                "SELECT count(*), sum(b.amount) FROM (SELECT * FROM data WHERE {condition}) a \
                 JOIN data b ON a.region = b.region AND b.units > a.units"
            );
            (sql, vec![json!([partners.len(), sum_cents(partners.iter().map(|sale| sale.cents))])])
        }
        _ => generate_grouped_query(&sales, &condition, rng),
    }
}

#[test]
fn queries_match_oracle() {
    let context = TestContext::new();
    let mut server = context.start_server();
    for seed in 0..select_iteration_count(64, 2000) {
        let mut rng = Rng::with_seed(seed);
        let sales = generate_sales(&mut rng);
        let path = write_table(&context, &sales, seed, &mut rng);
        for _ in 0..6 {
            let (sql, expected_rows) = generate_query(&sales, &mut rng);
            let rows = server.collect_all_items("query_table", json!({"path": path, "sql": sql}), "rows");
            assert_eq!(rows, Value::from(expected_rows), "{path}: {sql}");
        }
    }
}
