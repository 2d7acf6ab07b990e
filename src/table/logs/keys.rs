//! The usual names of fields. Letter case and punctuation are ignored, so `remote_addr` also stands for `remoteAddr`.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::record::Role;

/// The keys of each role, the preferred one first.
const KEYS: &[(Role, &str)] = &[
    (Role::Date, "date"),
    (
        Role::Time,
        "time timestamp ts time_iso8601 time_local StartUTC datetime asctime t t.$date request_time_utc start_time \
         EdgeStartTimestamp __REALTIME_TIMESTAMP event_time log_time msec",
    ),
    (Role::Level, "level severity levelname log.level lvl level_name severity_text @l priority"),
    (Role::Message, "message msg log event @m @mt textPayload short_message body"),
    (
        Role::Client,
        "ip client_ip request.client_ip c-ip remote_addr remote_ip request.remote_ip request.remote_addr ClientAddr \
         ClientHost client client_address remote_address remote_host source_ip src_ip ip_address httpRequest.remoteIp \
         req.remoteAddress req.ip request.ip http.client_ip network.client.ip downstream_remote_address remote fwd",
    ),
    (
        Role::ForwardedFor,
        "forwarded_for x_forwarded_for http_x_forwarded_for cs(X-Forwarded-For) request_X-Forwarded-For xff \
         request.headers.X-Forwarded-For req.headers.x-forwarded-for headers.x-forwarded-for x_real_ip http_x_real_ip",
    ),
    (Role::Request, "request request_line"),
    (
        Role::Method,
        "method request_method cs-method http_method req.method http.request.method httpRequest.requestMethod \
         ClientRequestMethod verb",
    ),
    (
        Role::Url,
        "url request_uri uri cs-uri-stem cs-uri request_path request_url req.url path url.original url.path http.url \
         httpRequest.requestUrl ClientRequestURI",
    ),
    (Role::Query, "cs-uri-query query_string url.query"),
    (
        Role::Status,
        "status status_code sc-status DownstreamStatus elb_status_code response_status response_code http_status \
         res.statusCode http.status_code http.response.status_code response.status_code httpRequest.status \
         EdgeResponseStatus response code",
    ),
    (
        Role::Bytes,
        "bytes body_bytes_sent bytes_sent sc-bytes sent_bytes size DownstreamContentSize response_size bytes_out \
         http.response.body.bytes httpRequest.responseSize EdgeResponseBytes",
    ),
    (
        Role::Referrer,
        "referrer referer http_referer http_referrer cs(Referer) request_Referer request.headers.Referer \
         req.headers.referer httpRequest.referer http.request.referrer ClientRequestReferer",
    ),
    (
        Role::UserAgent,
        "user_agent http_user_agent cs(User-Agent) request_User-Agent request.headers.User-Agent \
         req.headers.user-agent httpRequest.userAgent user_agent.original ClientRequestUserAgent agent ua",
    ),
];
/// Longer keys have no role.
const MAX_KEY_BYTES: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct KnownKey {
    pub name: &'static str,
    pub role: Role,
    /// Among the keys of the role, counted from 0.
    pub rank: usize,
}

static KEYS_BY_NORMALIZED_NAME: LazyLock<HashMap<Vec<u8>, KnownKey>> = LazyLock::new(|| {
    let mut keys = HashMap::default();
    for &(role, names) in KEYS {
        for (rank, name) in names.split(' ').enumerate() {
            keys.entry(normalize_key(name).collect()).or_insert(KnownKey { name, role, rank });
        }
    }
    keys
});

pub(super) fn find_known_key(name: &str) -> Option<KnownKey> {
    let mut buffer = [0; MAX_KEY_BYTES];
    let mut length = 0;
    for byte in normalize_key(name) {
        *buffer.get_mut(length)? = byte;
        length += 1;
    }
    KEYS_BY_NORMALIZED_NAME.get(&buffer[..length]).copied()
}

fn normalize_key(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !byte.is_ascii_punctuation()).map(|byte| byte.to_ascii_lowercase())
}
