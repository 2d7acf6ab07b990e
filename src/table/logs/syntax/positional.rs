//! Formats whose fields are named by their position: W3C extended logs, and those of AWS load balancers.

use percent_encoding::percent_decode_str;

use super::error_log::strip_port;
use crate::table::logs::fields::FieldList;
use crate::table::logs::record::{Words, is_absent};

const ALB_FIELD_NAMES: &str = "type time elb client target request_processing_time target_processing_time \
    response_processing_time elb_status_code target_status_code received_bytes sent_bytes request user_agent \
    ssl_cipher ssl_protocol target_group_arn trace_id domain_name chosen_cert_arn matched_rule_priority \
    request_creation_time actions_executed redirect_url error_reason target_list target_status_code_list \
    classification classification_reason conn_trace_id";
/// A Classic Load Balancer writes the same fields up to `ssl_protocol`, without `type`. The oldest end at `request`.
const MIN_ALB_FIELD_COUNT: usize = 12;

/// The field names, if `line` is a `#Fields:` directive.
pub fn parse_w3c_header(line: &str) -> Option<Vec<String>> {
    Some(line.strip_prefix("#Fields:")?.split_ascii_whitespace().map(String::from).collect())
}

/// CloudFront separates fields with tabs, and IIS with spaces.
pub fn split_w3c_fields(line: &str, header: &[String], fields: &mut FieldList) -> Option<()> {
    if line.contains('\t') {
        push_w3c_values(line.split('\t'), header, fields)
    } else {
        push_w3c_values(Words(line), header, fields)
    }
}

fn push_w3c_values<'a>(
    mut values: impl Iterator<Item = &'a str>,
    header: &[String],
    fields: &mut FieldList,
) -> Option<()> {
    for name in header {
        let value = values.next()?;
        match name.as_str() {
            _ if is_absent(value) => fields.push(name, ""),
            // The format defines its times as UTC.
            "time" => fields.push(name, &format!("{value}Z")),
            "cs(User-Agent)" => fields.push_decoded(name, &decode_user_agent(value)),
            _ => fields.push(name, value),
        }
    }
    values.next().is_none().then_some(())
}

/// CloudFront percent-encodes a space, in older logs twice, and IIS replaces it with a plus sign.
fn decode_user_agent(value: &str) -> String {
    if value.contains('%') {
        percent_decode_str(&value.replace("%25", "%")).decode_utf8_lossy().into_owned()
    } else {
        value.replace('+', " ")
    }
}

pub fn split_alb_fields(line: &str, _header: &[String], fields: &mut FieldList) -> Option<()> {
    let is_classic = line.starts_with(|character: char| character.is_ascii_digit());
    let names = ALB_FIELD_NAMES.split(' ').skip(usize::from(is_classic));
    for (name, value) in names.zip(Words(line)) {
        match name {
            "client" if !value.contains(':') => return None,
            "client" => fields.push(name, strip_port(value)),
            // A time of -1 means that the request reached no target.
            _ if is_absent(value) || (value == "-1" && name.ends_with("_time")) => fields.push(name, ""),
            _ => fields.push(name, value),
        }
    }
    (fields.len() >= MIN_ALB_FIELD_COUNT).then_some(())
}
