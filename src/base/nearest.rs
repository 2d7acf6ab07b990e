//! Suggestions for a misspelt name.

/// Similarity from 0 to 1, ignoring letter case. A name that contains the other scores at least 0.6.
pub fn measure_similarity(requested: &str, candidate: &str) -> f64 {
    let (requested, candidate) = (requested.to_lowercase(), candidate.to_lowercase());
    if requested.len() > 4 * candidate.len() + 64 {
        return 0.0;
    }
    let edits = strsim::normalized_damerau_levenshtein(&requested, &candidate);
    let nested =
        requested.len().min(candidate.len()) >= 3 && (candidate.contains(&requested) || requested.contains(&candidate));
    if nested { 0.6 + 0.4 * edits } else { edits }
}

pub fn find_nearest<'a>(requested: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|candidate| (measure_similarity(requested, candidate), candidate));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}
