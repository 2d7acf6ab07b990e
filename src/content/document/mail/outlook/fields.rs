//! The header fields of an Outlook item.

use mail_parser::DateTime;

use super::super::message::FIELD_NAMES;
use super::super::mime;
use super::ids;
use super::storage::Properties;

/// A `FILETIME` counts intervals of 100 ns from the year 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_BEFORE_UNIX_EPOCH: i64 = 11_644_473_600;
/// The higher bits of a recipient type are flags.
const RECIPIENT_TYPE_MASK: u64 = 0xF;

/// The values of [`FIELD_NAMES`]. Those of the Internet header, which a received message keeps, take precedence, since
/// the properties may have Exchange addresses and have no time zone.
pub fn read_field_values(item: &Properties, recipients: &[Properties]) -> [String; FIELD_NAMES.len()] {
    let list_recipients = |recipient_type, display_id| {
        format_recipients(recipients, recipient_type).or_else(|| item.get_string(display_id))
    };
    let property_values = [
        format_sender(item),
        list_recipients(1, ids::DISPLAY_TO),
        list_recipients(2, ids::DISPLAY_CC),
        list_recipients(3, ids::DISPLAY_BCC),
        item.get_string(ids::REPLY_RECIPIENT_NAMES),
        format_date(item),
        item.get_string(ids::INTERNET_MESSAGE_ID),
    ];
    let header = item.get_string(ids::TRANSPORT_MESSAGE_HEADERS).unwrap_or_default();
    let mut values = mime::read_message(header.as_bytes()).unwrap_or_default().field_values;
    for (value, property_value) in values.iter_mut().zip(property_values) {
        if value.is_empty() {
            *value = property_value.unwrap_or_default();
        }
    }
    values
}

fn format_sender(item: &Properties) -> Option<String> {
    let author_address_ids = [ids::SENT_REPRESENTING_SMTP_ADDRESS, ids::SENT_REPRESENTING_EMAIL_ADDRESS];
    format_mailbox(item, ids::SENT_REPRESENTING_NAME, author_address_ids)
        .or_else(|| format_mailbox(item, ids::SENDER_NAME, [ids::SENDER_SMTP_ADDRESS, ids::SENDER_EMAIL_ADDRESS]))
}

fn format_recipients(recipients: &[Properties], recipient_type: u64) -> Option<String> {
    let mailboxes: Vec<_> = recipients
        .iter()
        .filter(|recipient| {
            recipient.get_number(ids::RECIPIENT_TYPE).unwrap_or(1) & RECIPIENT_TYPE_MASK == recipient_type
        })
        .filter_map(|recipient| format_mailbox(recipient, ids::DISPLAY_NAME, [ids::SMTP_ADDRESS, ids::EMAIL_ADDRESS]))
        .collect();
    (!mailboxes.is_empty()).then(|| mailboxes.join(", "))
}

/// An Exchange address, such as `/O=ORG/CN=ANN`, is left out.
fn format_mailbox(properties: &Properties, name_id: u16, address_ids: [u16; 2]) -> Option<String> {
    let mut addresses = address_ids.into_iter().filter_map(|id| properties.get_string(id));
    match (properties.get_string(name_id), addresses.find(|address| !address.starts_with('/'))) {
        (Some(name), Some(address)) if name.trim_matches('\'') != address => Some(format!("{name} <{address}>")),
        (name, address) => address.or(name),
    }
}

fn format_date(item: &Properties) -> Option<String> {
    let ticks = item.get_number(ids::CLIENT_SUBMIT_TIME).or(item.get_number(ids::MESSAGE_DELIVERY_TIME))?;
    let date = DateTime::from_timestamp((ticks / TICKS_PER_SECOND) as i64 - SECONDS_BEFORE_UNIX_EPOCH);
    date.is_valid().then(|| date.to_rfc3339())
}
