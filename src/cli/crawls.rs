//! `lookout crawls remove ID...`

use std::process::ExitCode;

use super::error::CliError;
use super::terminal::{print_line, print_warning};
use crate::base::phrase::format_count;
use crate::config::{Config, Options};
use crate::web::Web;
use crate::web::crawl::CrawlError;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Delete stored crawls; `lookout call list_crawls` shows their ids
    Remove {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

pub fn run(Command::Remove { ids }: Command, options: &Options) -> Result<ExitCode, CliError> {
    let config = Config::load(options)?;
    let web = Web::new(config.web, config.data_dir);
    let mut exit_code = ExitCode::SUCCESS;
    for id in ids {
        if let Err(error) = remove_crawl(&web, &id) {
            print_warning(error);
            exit_code = ExitCode::FAILURE;
        }
    }
    Ok(exit_code)
}

fn remove_crawl(web: &Web, id: &str) -> Result<(), CrawlError> {
    let (store, crawl) = web.crawls.find_crawl(Some(id))?;
    store.remove_crawl(&crawl)?;
    let page_count = format_count(crawl.counts.fetched, "page");
    print_line(format!("Removed {}: {page_count} of {}.", crawl.crawl_id, crawl.url));
    Ok(())
}
