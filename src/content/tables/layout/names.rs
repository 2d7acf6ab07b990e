//! Column names that SQL can tell apart.

use foldhash::{HashMap, HashSet};

use crate::base::phrase::truncate_chars;

const MAX_NAME_CHARS: usize = 200;

/// An empty name becomes `column3`, by its position. A name that repeats, in any letter case, becomes `name_2`.
pub fn make_unique_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut names: Vec<String> = names.into_iter().map(|name| normalize_name(name.as_ref())).collect();
    let mut used_names: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let mut last_suffixes: HashMap<String, usize> = HashMap::default();
    for (index, name) in names.iter_mut().enumerate() {
        if name.is_empty() {
            *name = format!("column{}", index + 1);
            if used_names.insert(name.clone()) {
                continue;
            }
            last_suffixes.entry(name.clone()).or_insert(1);
        }
        let suffix = last_suffixes.entry(name.to_lowercase()).or_insert(0);
        *suffix += 1;
        if *suffix > 1 {
            while !used_names.insert(format!("{name}_{suffix}").to_lowercase()) {
                *suffix += 1;
            }
            *name = format!("{name}_{suffix}");
        }
    }
    names
}

fn normalize_name(name: &str) -> String {
    let words = name.split(|character: char| character.is_whitespace() || character.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    truncate_chars(&words.join(" "), MAX_NAME_CHARS).into()
}
