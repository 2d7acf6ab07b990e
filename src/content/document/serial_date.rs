//! The day numbers in which spreadsheets and charts store dates.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

/// `offset` is the serial number as a duration. Returns `None` if the date is outside the calendar.
pub fn convert_serial_date(offset: SignedDuration, is_1904: bool) -> Option<DateTime> {
    let epoch = match offset.as_secs().div_euclid(86_400) {
        _ if is_1904 => date(1904, 1, 1),
        // The 1900 system counts a 29 February 1900, which did not exist.
        0..60 => date(1899, 12, 31),
        _ => date(1899, 12, 30),
    };
    epoch.at(0, 0, 0, 0).checked_add(offset).ok()
}
