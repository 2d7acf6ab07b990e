//! Drives the real executable over piped stdio. Network tests connect only to loopback servers that they start.
#![cfg(unix)]
#![expect(clippy::disallowed_methods, reason = "tests run outside the sandbox")]

mod support;

mod addresses;
mod argument_recovery;
mod arguments;
mod batches;
mod cache;
mod check_url;
mod commands;
mod config_errors;
mod configuration;
mod confinement;
mod contract;
mod crawl_limits;
mod crawl_outages;
mod crawl_politeness;
mod crawl_store;
mod crawls;
mod databases;
mod diff;
mod differential;
mod doc_sites;
mod docs;
mod documents;
mod evaluation;
mod exfiltration;
mod hints;
mod images;
mod install;
mod limits;
mod limits_slow;
mod listing;
mod load;
mod logging;
mod logs;
mod page_limits;
mod page_markup;
mod page_versions;
mod pages;
mod paths;
mod patterns;
mod protocol;
mod proxies;
mod reading;
mod redirect_cookies;
mod reference_data;
mod result_size;
mod sandbox;
mod searching;
mod secrets;
mod timeouts;
mod tool_reference;
mod web_result_sizes;
mod worker_confinement;
