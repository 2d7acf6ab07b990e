//! Picks the main content of a page, by general rules only: what the markup calls things, and where the prose is.
//!
//! After boilerplate is dropped, it finds the element with the best score. On a page whose type is an article it narrows
//! that to the runs of paragraphs; on any other it adds the short sections beside it. The constants are fitted with the
//! extraction benchmark.

use std::iter::once;

use super::boilerplate::is_article_body;
use super::dom::Dom;
use super::metadata::PageType;
use super::prune::{drop_boilerplate, drop_link_lists};
use super::score::compute_scores;
use super::tags::{is_block, is_heading};

/// A child with this share of its parent's score is the content by itself.
const MIN_DOMINANT_SHARE: f64 = 0.8;
/// Unless a paragraph of this score is beside it.
const MIN_SIBLING_TEXT_SCORE: f64 = 60.0;
/// Or a part of this score that is marked up like it, as when advertisements split an article.
const MIN_SIMILAR_SIBLING_SCORE: f64 = 300.0;
/// So is an `<article>` that holds the title, with this score and this share.
const MIN_ARTICLE_SCORE: f64 = 1000.0;
const MIN_ARTICLE_SHARE: f64 = 0.25;
/// And the one element of some score that is named as an article's body, with this share.
const MIN_BODY_SCORE: f64 = 50.0;
const MIN_BODY_SHARE: f64 = 0.1;
/// A best element with a lower score, or a smaller share of the page's text, is no article: the page is a listing.
const MIN_CONTENT_SCORE: f64 = 300.0;
const MIN_CONTENT_SHARE: f64 = 0.2;
/// Unless all else on a page with no `<main>` is menus, by this share of links.
const MIN_MENU_LINK_SHARE: f64 = 0.8;
/// Short prose beside this many linked headings, and under this share of the page, only introduces a listing.
const MIN_LISTING_CARD_COUNT: usize = 6;
const MAX_LISTING_PROSE_BYTES: usize = 1500;
const MAX_LISTING_PROSE_SHARE: f64 = 0.6;
/// A post is no listing, however short.
const MIN_POST_SCORE: f64 = 100.0;
/// A `<main>` with a smaller share of the best score is misplaced.
const MIN_MAIN_SHARE: f64 = 0.5;
/// A run of paragraphs with this share of the longest one's score is part of the article, as is one of this score that
/// is marked up like it.
const MIN_RUN_SHARE: f64 = 0.5;
const MIN_SIMILAR_RUN_SCORE: f64 = 100.0;
/// What lies around the runs is teasers or comments if it has this share of links.
const MIN_TEASER_LINK_SHARE: f64 = 0.1;

/// What is beside the body is kept with it up to this length and this share of links.
const MAX_SECTION_BYTES: f64 = 300.0;
const MAX_SECTION_LINK_SHARE: f64 = 0.1;
/// A link or two do not count against it.
const IGNORED_SECTION_LINK_BYTES: f64 = 40.0;
/// Less prose than this between the title and the body is a byline or a teaser.
const MIN_INTRODUCTION_BYTES: f64 = 130.0;

/// Drops nodes, and returns the index of the one to write.
pub fn select_content(dom: &mut Dom) -> usize {
    drop_boilerplate(dom);
    let scores = compute_scores(dom);
    let max_score = scores.iter().copied().fold(0.0, f64::max);
    let candidates = dom.descendants(0).filter(|&index| dom.nodes[index].is_main() && dom.nodes[index].bytes > 0);
    let page = match candidates.max_by_key(|&index| dom.nodes[index].bytes) {
        Some(main) if scores[main] >= max_score * MIN_MAIN_SHARE || max_score < MIN_CONTENT_SCORE => main,
        _ => 0,
    };
    let article = find_best_container(dom, &scores);
    let (bytes, links) = count_added_bytes(dom, article, page);
    let is_among_menus = page == 0 && links > MIN_MENU_LINK_SHARE * bytes;
    let is_below_threshold =
        max_score < MIN_CONTENT_SCORE || (get_text_share(dom, article, page) < MIN_CONTENT_SHARE && !is_among_menus);
    if is_below_threshold && (dom.metadata.page_type < PageType::Post || max_score < MIN_POST_SCORE) {
        return page;
    }
    let article = if is_article_body(&dom.nodes[article]) {
        article
    } else if dom.metadata.page_type >= PageType::Article {
        exclude_teasers(dom, &scores, article).unwrap_or(article)
    } else {
        include_sections(dom, article, page)
    };
    let article = include_introduction(dom, article);
    if introduces_listing(dom, article, page) {
        return page;
    }
    drop_link_lists(dom, article);
    article
}

fn get_text_share(dom: &Dom, inner: usize, outer: usize) -> f64 {
    dom.nodes[inner].bytes as f64 / dom.nodes[outer].bytes as f64
}

/// The text that `outer` has beyond that of `inner`, and the part of it that is in links.
fn count_added_bytes(dom: &Dom, inner: usize, outer: usize) -> (f64, f64) {
    let (inner, outer) = (&dom.nodes[inner], &dom.nodes[outer]);
    (outer.bytes.saturating_sub(inner.bytes) as f64, outer.link_bytes.saturating_sub(inner.link_bytes) as f64)
}

/// Whether it is a paragraph, list or table, which cannot be the container of the content.
fn is_text_block(dom: &Dom, index: usize) -> bool {
    matches!(dom.nodes[index].tag, "p" | "pre" | "table" | "tbody" | "ul" | "ol" | "li" | "dl" | "dd")
}

/// Whether two elements have the same tag and first class.
fn has_similar_markup(dom: &Dom, a: usize, b: usize) -> bool {
    let markup = |index: usize| Some((dom.nodes[index].tag, dom.nodes[index].classes().next()?));
    a != b && markup(a).is_some() && markup(a) == markup(b)
}

fn introduces_listing(dom: &Dom, prose: usize, page: usize) -> bool {
    let is_card = |&index: &usize| {
        let node = &dom.nodes[index];
        let is_linked =
            || node.link_bytes * 2 > node.bytes || dom.ancestors(index).any(|ancestor| dom.nodes[ancestor].is_link());
        is_heading(node.tag) && node.bytes > 0 && !dom.subtree(prose).contains(&index) && is_linked()
    };
    dom.metadata.page_type < PageType::Post
        && dom.nodes[prose].bytes < MAX_LISTING_PROSE_BYTES
        && get_text_share(dom, prose, page) < MAX_LISTING_PROSE_SHARE
        && dom.descendants(page).filter(is_card).count() >= MIN_LISTING_CARD_COUNT
}

fn find_best_container(dom: &Dom, scores: &[f64]) -> usize {
    let compare_scores = |a: &usize, b: &usize| scores[*a].total_cmp(&scores[*b]);
    let top = dom.descendants(0).max_by(compare_scores).unwrap_or(0);
    let find_dominant_child = |&parent: &usize| {
        let child = dom
            .children(parent)
            .max_by(compare_scores)
            .filter(|&child| scores[child] >= MIN_DOMINANT_SHARE * scores[top])?;
        let is_content_sibling = |other: usize| {
            (is_text_block(dom, other) && scores[other] > MIN_SIBLING_TEXT_SCORE)
                || (scores[other] > MIN_SIMILAR_SIBLING_SCORE && has_similar_markup(dom, child, other))
        };
        (!dom.children(parent).any(is_content_sibling)).then_some(child)
    };
    let container = once(top).chain(dom.ancestors(top)).find(|&index| !is_text_block(dom, index));
    let best = std::iter::successors(container, find_dominant_child).last().unwrap_or(0);
    let mut bodies =
        dom.descendants(best).filter(|&index| scores[index] > MIN_BODY_SCORE && is_article_body(&dom.nodes[index]));
    // A thread has a body for each post.
    if let Some(body) =
        bodies.next().filter(|&body| scores[body] > MIN_ARTICLE_SCORE.max(scores[best] * MIN_BODY_SHARE))
        && bodies.all(|other| other < dom.nodes[body].end)
    {
        return body;
    }
    // News sites append further articles to the one that was asked for.
    if let Some(title) = dom.descendants(best).find(|&index| dom.nodes[index].tag == "h1")
        && let Some(article) = dom.ancestors(title).find(|&index| dom.nodes[index].tag == "article")
        && article > best
        && scores[article] > MIN_ARTICLE_SCORE.max(scores[best] * MIN_ARTICLE_SHARE)
    {
        return article;
    }
    best
}

/// Narrows `body` to what holds its long runs of paragraphs. Teasers and comments add up to much, but come in short runs.
fn exclude_teasers(dom: &Dom, scores: &[f64], body: usize) -> Option<usize> {
    let is_in_run = |index: usize| {
        let tag = dom.nodes[index].tag;
        matches!(tag, "" | "p" | "pre" | "ul" | "ol" | "dl" | "table" | "blockquote") || is_heading(tag)
    };
    let is_container = |&index: &usize| {
        is_block(dom.nodes[index].tag) && (!is_in_run(index) || dom.has_descendant(index, |tag| tag == "div"))
    };
    let score_run = |index: usize| {
        (index, scores[index] - dom.children(index).filter(is_container).map(|child| scores[child]).sum::<f64>())
    };
    let runs: Vec<(usize, f64)> =
        once(body).chain(dom.descendants(body)).filter(|&index| !is_in_run(index)).map(score_run).collect();
    let &(longest, max_score) = runs.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    if max_score <= MIN_CONTENT_SCORE {
        return None;
    }
    let markup = |index: usize| {
        let node = &dom.nodes[index];
        (node.tag, node.attribute("class").ok_or(node.parent))
    };
    let is_part = |&&(index, run): &&(usize, f64)| {
        run > MIN_RUN_SHARE * max_score
            || (run > MIN_SIMILAR_RUN_SCORE
                && (markup(index) == markup(longest) || has_similar_markup(dom, index, longest)))
    };
    let (first, last) = (runs.iter().find(is_part)?.0, runs.iter().rfind(is_part)?.0);
    let narrowed = once(first).chain(dom.ancestors(first)).find(|&ancestor| dom.nodes[ancestor].end > last)?;
    let (bytes, links) = count_added_bytes(dom, narrowed, body);
    (links > bytes * MIN_TEASER_LINK_SHARE).then_some(narrowed)
}

/// Widens `body`, as far as `page`, while what that adds has few links and is short, or has code or a table of data.
fn include_sections(dom: &Dom, mut body: usize, page: usize) -> usize {
    for ancestor in dom.ancestors(body).take_while(|&ancestor| ancestor >= page) {
        let (bytes, links) = count_added_bytes(dom, body, ancestor);
        let has_data = || {
            dom.descendants(ancestor)
                .any(|index| !dom.subtree(body).contains(&index) && matches!(dom.nodes[index].tag, "pre" | "th"))
        };
        if links > (bytes * MAX_SECTION_LINK_SHARE).max(IGNORED_SECTION_LINK_BYTES)
            || (bytes > MAX_SECTION_BYTES && !has_data())
        {
            break;
        }
        body = ancestor;
    }
    body
}

/// Widens `body` back to the title if there is prose between the two, and drops what that adds on either side.
fn include_introduction(dom: &mut Dom, body: usize) -> usize {
    let is_title = |&index: &usize| dom.nodes[index].tag == "h1" && dom.nodes[index].bytes > 0;
    let title = dom.descendants(0).take_while(|&index| index < body).filter(is_title).last();
    let Some(title) = title else { return body };
    if dom.descendants(body).any(|index| is_title(&index)) {
        return body;
    }
    let common_ancestor = dom.ancestors(body).find(|&ancestor| ancestor <= title).unwrap_or(0);
    let is_introduction =
        |&index: &usize| (title..body).contains(&index) && matches!(dom.nodes[index].tag, "p" | "pre");
    let introduction: usize = dom
        .descendants(common_ancestor)
        .filter(is_introduction)
        .map(|index| dom.nodes[index].bytes - dom.nodes[index].link_bytes)
        .sum();
    if (introduction as f64) < MIN_INTRODUCTION_BYTES {
        return body;
    }
    dom.drop_outside(title..dom.nodes[body].end);
    common_ancestor
}
