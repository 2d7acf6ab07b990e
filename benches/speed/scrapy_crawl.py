"""The crawl peer: Scrapy with trafilatura, to Markdown. Prints how many pages it converted."""

import sys
from collections.abc import Iterator

import trafilatura
from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor

START = sys.argv[1]
pages: dict[str, str | None] = {}


class Site(Spider):
    name = "site"
    links = LinkExtractor(allow=f"^{START}")

    def parse(self, response: Response, **_: object) -> Iterator[Request]:
        if isinstance(response, HtmlResponse):
            pages[response.url] = trafilatura.extract(response.text, output_format="markdown")
            yield from response.follow_all(self.links.extract_links(response))


process = CrawlerProcess({"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False})
process.crawl(Site, start_urls=[START])
process.start()
print(len(pages))
