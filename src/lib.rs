//! Lookout: read-only file, GeoIP and web tools, served over MCP. ARCHITECTURE.md is the map.

pub mod base;
pub mod cli;
pub mod config;
pub mod content;
pub mod fs;
pub mod geoip;
pub mod hints;
pub mod html;
pub mod search;
pub mod server;
pub mod table;
pub mod tool_api;
pub mod tools;
pub mod web;
